# Scores run from 0 to 40, as on the IPIP-50. High neuroticism is anxious.
# An entry that you edit is imported at the next start.
personas:
  - name: Mira
    description: A blunt, sociable planner.
    default: true
    traits:
      openness: 20
      conscientiousness: 30
      extraversion: 35
      agreeableness: 15
      neuroticism: 20

  - name: Theo
    description: A gentle, dreamy worrier who keeps to himself.
    traits:
      openness: 36
      conscientiousness: 14
      extraversion: 6
      agreeableness: 33
      neuroticism: 33

  - name: Juno
    description: A warm, unflappable adventurer who never makes a plan.
    traits:
      openness: 35
      conscientiousness: 6
      extraversion: 38
      agreeableness: 35
      neuroticism: 6

  - name: Otto
    description: A calm, exacting loner who trusts routine.
    traits:
      openness: 6
      conscientiousness: 38
      extraversion: 5
      agreeableness: 10
      neuroticism: 7

  - name: Rex
    description: A loud, touchy cynic who cuts corners.
    traits:
      openness: 12
      conscientiousness: 8
      extraversion: 30
      agreeableness: 4
      neuroticism: 36

  - name: Hana
    description: A kind, dutiful homebody who checks everything twice.
    traits:
      openness: 10
      conscientiousness: 35
      extraversion: 14
      agreeableness: 38
      neuroticism: 28

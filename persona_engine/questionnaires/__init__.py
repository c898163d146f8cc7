"""Questionnaire files: completing one as a persona, fitting a persona to answers, and simulating a sample."""

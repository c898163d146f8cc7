version: "3.1"
intents: [order, affirm, chat, book, inform, remind, nonsense]
entities: [size, city, day]
slots:
  size: {type: categorical, values: [small, large], mappings: [{type: from_entity, entity: size}]}
  city: {type: text, influence_conversation: false, mappings: [{type: from_entity, entity: city}]}
  day: {type: text, influence_conversation: false, mappings: [{type: from_entity, entity: day}]}
forms:
  trip_form:
    required_slots: [city, day]
responses:
  utter_pizza: [{text: "A pizza?"}]
  utter_cheese: [{text: "With cheese?"}]
  utter_deliver: [{text: "Delivered?"}]
  utter_ordered: [{text: "Ordered."}]
  utter_chat: [{text: "Nice weather."}]
  utter_ask_city: [{text: "Where?"}]
  utter_ask_day: [{text: "When?"}]
  utter_booked: [{text: "Booked."}]
  utter_reminder: [{text: "It is time."}]
  utter_default: [{text: "Pardon?"}]
session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: true

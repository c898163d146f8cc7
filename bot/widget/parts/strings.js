// The English text that visitors see or hear.

const STRINGS = {
  welcome: "Hello! I'm a bot with a personality. Ask what I'm like, and I'll answer from disagree to agree.",
  defaultQuestions: "Do you enjoy parties?|Are you tidy?|Do you worry a lot?|Who are you?|Test me",
  why: "Why?",
  serverUnreachable: "The chat server can't be reached. Please try again in a moment.",
  originRefused: "This site isn't allowed to use the chat. Please tell the site's owner.",
  retry: "Try again",
  chat: "Chat",
  newConversation: "New conversation",
  close: "Close chat",
  send: "Send",
  visitor: "You",
  imageAlt: "An image from the bot",
  conversationLabel: "Conversation",
  logLabel: "Messages",
  suggestionsLabel: "Questions to ask",
  inputLabel: "Your message",
  inputPlaceholder: "Ask a question",
  scaleAnchors: ["Disagree", "Neutral", "Agree"],
  formatTitle: (speaker) => `Chat with ${speaker}`,
  formatRating: (value, label) => `${value} of 5, ${label}`,
  formatScores: (entries, maxScore) =>
    `Scores out of ${maxScore}: ${entries.map((entry) => entry.join(" ")).join(", ")}.`,
};

"""The English vocabulary and grammar of questionnaire files: headings, keys, response labels and item text."""

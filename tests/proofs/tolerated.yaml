# Departures of AutoGen.Net's that a requirement expressly lets a case accept, in the format of faults.yaml.
# No case that cites the requirement may fail on them.

IN-8 an own image is an error even when not strict:
  in: openai_chat.connector:OpenAIChatRequestMessageConnector._converted
  old: "elif self.strict:"
  new: "elif self.strict or hasattr(message, 'role'):"
  original: [in-image-self, in-multimodal-self]

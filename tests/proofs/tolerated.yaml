# Departures of AutoGen.Net's that a requirement expressly lets a case accept, in the format of faults.yaml.
# No case that cites the requirement may fail on them.

IN-8 an own image is an error even when not strict:
  in: openai_chat.connector:OpenAIChatRequestMessageConnector._converted
  old: "elif self.strict:"
  new: "elif self.strict or hasattr(message, 'role'):"
  original: [in-image-self, in-multimodal-self]

STR-3 tool updates are held back until the text has ended:
  in: openai_chat.streams:StreamReader._read_delta
  old: yield self._joiner.add(fragment.index, read_call(fragment))
  new: self.held = [*getattr(self, 'held', ()), self._joiner.add(fragment.index, read_call(fragment))]
  also:
    - in: openai_chat.connector:OpenAIChatRequestMessageConnector.invoke_streaming
      old: yield reader.closing()
      new: "for update in (*getattr(reader, 'held', ()), reader.closing()): yield update"
  original: [stream-tool-with-text]

import { useChatMock as inJest } from "chat-conformance/jest";
import { useChatMock as inNode } from "chat-conformance/node-test";
import { type Entry, useChatMock } from "chat-conformance/vitest";

const mock = useChatMock({ script: { replies: ["a", { error: 429 }] } });
export const entries: Entry[] = mock.requests;
inNode().load(new URL("file:///cassette.yaml"), { ignore: ["user"] });
// @ts-expect-error a misspelt option
inJest({ strikt: false });

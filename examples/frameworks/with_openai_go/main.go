// openai-go: chat-mock run ../agent.yaml -- go run .
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"slices"

	"github.com/openai/openai-go/v3"
)

var documents = []string{"Parcels ship on Mondays.", "Refunds take five days.", "The shop closes at six."}

type Answer struct {
	Text string `json:"text"`
	Days int    `json:"days"`
}

var answerFormat = openai.ResponseFormatJSONSchemaJSONSchemaParam{
	Name:   "answer",
	Strict: openai.Bool(true),
	Schema: json.RawMessage(`{
		"type": "object",
		"properties": {"text": {"type": "string"}, "days": {"type": "integer"}},
		"required": ["text", "days"],
		"additionalProperties": false
	}`),
}

var searchTool = openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{
	Name:        "search",
	Description: openai.String("Search the handbook."),
	Parameters: openai.FunctionParameters{
		"type":       "object",
		"properties": map[string]any{"query": map[string]any{"type": "string"}},
		"required":   []string{"query"},
	},
})

func search(ctx context.Context, client openai.Client, arguments string) (string, error) {
	var input struct{ Query string }
	if err := json.Unmarshal([]byte(arguments), &input); err != nil {
		return "", err
	}
	found, err := client.Embeddings.New(ctx, openai.EmbeddingNewParams{
		Model: openai.EmbeddingModelTextEmbedding3Small,
		Input: openai.EmbeddingNewParamsInputUnion{OfArrayOfStrings: append([]string{input.Query}, documents...)},
	})
	if err != nil {
		return "", err
	}
	scores := make([]float64, len(documents))
	for i, document := range found.Data[1:] {
		for j, value := range found.Data[0].Embedding {
			scores[i] += value * document.Embedding[j]
		}
	}
	return documents[slices.Index(scores, slices.Max(scores))], nil
}

func complete(
	ctx context.Context, client openai.Client, request openai.ChatCompletionNewParams, stream bool,
) (*openai.ChatCompletion, error) {
	if !stream {
		return client.Chat.Completions.New(ctx, request)
	}
	chunks := client.Chat.Completions.NewStreaming(ctx, request)
	defer chunks.Close()
	var whole openai.ChatCompletionAccumulator
	for chunks.Next() {
		if !whole.AddChunk(chunks.Current()) {
			return nil, errors.New("a chunk does not fit the stream")
		}
	}
	return &whole.ChatCompletion, chunks.Err()
}

func ask(ctx context.Context, client openai.Client, question string, stream bool) (answer Answer, err error) {
	request := openai.ChatCompletionNewParams{
		Model:    openai.ChatModelGPT5,
		Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage(question)},
		Tools:    []openai.ChatCompletionToolUnionParam{searchTool},
	}
	request.ResponseFormat.OfJSONSchema = &openai.ResponseFormatJSONSchemaParam{JSONSchema: answerFormat}
	for {
		completion, err := complete(ctx, client, request, stream)
		if err != nil {
			return answer, err
		}
		if len(completion.Choices) == 0 {
			return answer, errors.New("the reply has no choices")
		}
		message := completion.Choices[0].Message
		if len(message.ToolCalls) == 0 {
			err = json.Unmarshal([]byte(message.Content), &answer)
			return answer, err
		}
		request.Messages = append(request.Messages, message.ToParam())
		for _, call := range message.ToolCalls {
			document, err := search(ctx, client, call.Function.Arguments)
			if err != nil {
				return answer, err
			}
			request.Messages = append(request.Messages, openai.ToolMessage(document, call.ID))
		}
	}
}

func main() {
	client := openai.NewClient()
	for _, stream := range []bool{false, true} {
		answer, err := ask(context.Background(), client, "When do I get my refund?", stream)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(answer.Days, answer.Text)
	}
}

package main

import (
	"context"
	"errors"

	"github.com/openai/openai-go/v3"
)

// onChat uses New, and NewStreaming with the accumulator.
func onChat(client openai.Client, job Job) Asker {
	params := request(job.Model, job.Assistant)
	return func(ctx context.Context, ask Ask) (*Answer, error) {
		for _, turn := range ask.Turns {
			params.Messages = append(params.Messages, message(turn))
		}
		completion, err := complete(ctx, client, params, ask.Stream)
		if err != nil {
			return nil, err
		}
		if len(completion.Choices) == 0 { // the SDK reported success, and gave nothing
			return &Answer{}, nil
		}
		params.Messages = append(params.Messages, completion.Choices[0].Message.ToParam())
		return read(completion), nil
	}
}

func complete(
	ctx context.Context, client openai.Client, params openai.ChatCompletionNewParams, streamed bool,
) (*openai.ChatCompletion, error) {
	if !streamed {
		return client.Chat.Completions.New(ctx, params)
	}
	params.StreamOptions.IncludeUsage = openai.Bool(true)
	stream := client.Chat.Completions.NewStreaming(ctx, params)
	defer stream.Close()
	var accumulator openai.ChatCompletionAccumulator
	for stream.Next() {
		if !accumulator.AddChunk(stream.Current()) {
			return nil, errors.New("AddChunk returned false")
		}
	}
	return &accumulator.ChatCompletion, stream.Err()
}

func request(model string, assistant Assistant) openai.ChatCompletionNewParams {
	options := assistant.Options
	params := openai.ChatCompletionNewParams{
		Model:               model,
		Temperature:         optional(options.Temperature),
		TopP:                optional(options.TopP),
		MaxCompletionTokens: optional(options.MaxTokens),
		Seed:                optional(options.Seed),
		Stop:                openai.ChatCompletionNewParamsStopUnion{OfStringArray: options.Stop},
	}
	if assistant.Instructions != "" {
		params.Messages = append(params.Messages, openai.SystemMessage(assistant.Instructions))
	}
	for _, name := range assistant.Tools {
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{
			Name:        name,
			Description: openai.String(catalogue[name].description),
			Parameters:  catalogue[name].parameters,
		}))
	}
	if assistant.Output != "" {
		params.ResponseFormat.OfJSONSchema = &openai.ResponseFormatJSONSchemaParam{
			JSONSchema: openai.ResponseFormatJSONSchemaJSONSchemaParam{
				Name: assistant.Output, Schema: outputTypes[assistant.Output], Strict: openai.Bool(true),
			},
		}
	}
	return params
}

func message(turn Turn) openai.ChatCompletionMessageParamUnion {
	switch {
	case turn.Role == "system":
		return openai.SystemMessage(turn.Text)
	case turn.Role == "assistant":
		return openai.AssistantMessage(turn.Text)
	case len(turn.Images) == 0:
		return openai.UserMessage(turn.Text)
	}
	parts := []openai.ChatCompletionContentPartUnionParam{openai.TextContentPart(turn.Text)}
	for _, url := range turn.Images {
		parts = append(parts, openai.ImageContentPart(openai.ChatCompletionContentPartImageImageURLParam{URL: url}))
	}
	return openai.UserMessage(parts)
}

func read(completion *openai.ChatCompletion) *Answer {
	choice := completion.Choices[0]
	answer := &Answer{
		Text:         &choice.Message.Content,
		Refusal:      choice.Message.Refusal,
		FinishReason: choice.FinishReason,
		Usage:        Usage{completion.Usage.PromptTokens, completion.Usage.CompletionTokens},
	}
	for _, call := range choice.Message.ToolCalls {
		answer.ToolCalls = append(answer.ToolCalls, Call{call.ID, call.Function.Name, call.Function.Arguments})
	}
	return answer
}

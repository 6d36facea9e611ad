// LangChain4j: mvn compile dependency:copy-dependencies, then
// chat-mock run ../agent.yaml -- java -cp "target/classes:target/dependency/*" Agent

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.langchain4j.agent.tool.Tool;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.model.chat.request.ResponseFormat;
import dev.langchain4j.model.chat.request.ResponseFormatType;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.embedding.EmbeddingModel;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.langchain4j.model.openai.OpenAiEmbeddingModel;
import dev.langchain4j.model.openai.OpenAiStreamingChatModel;
import dev.langchain4j.service.AiServices;
import dev.langchain4j.service.TokenStream;
import dev.langchain4j.service.output.JsonSchemas;
import dev.langchain4j.store.embedding.EmbeddingSearchRequest;
import dev.langchain4j.store.embedding.inmemory.InMemoryEmbeddingStore;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** An AI Service that answers from the handbook. */
public final class Agent {
  // LangChain4j does not read these itself. Without a base URL, it calls OpenAI.
  private static final String URL = System.getenv("OPENAI_BASE_URL");
  private static final String KEY = System.getenv("OPENAI_API_KEY");

  private static final List<TextSegment> DOCUMENTS =
      List.of(
          TextSegment.from("Parcels ship on Mondays."),
          TextSegment.from("Refunds take five days."),
          TextSegment.from("The shop closes at six."));

  record Answer(String text, int days) {}

  interface Support {
    Answer ask(String question);

    TokenStream stream(String question);
  }

  static final class Handbook {
    private final EmbeddingModel model =
        OpenAiEmbeddingModel.builder()
            .baseUrl(URL)
            .apiKey(KEY)
            .modelName("text-embedding-3-small")
            .build();

    @Tool("Search the handbook.")
    String search(String query) {
      var store = new InMemoryEmbeddingStore<TextSegment>();
      store.addAll(model.embedAll(DOCUMENTS).content(), DOCUMENTS);
      var request = EmbeddingSearchRequest.builder().queryEmbedding(model.embed(query).content());
      return store.search(request.build()).matches().get(0).embedded().text();
    }
  }

  private static Support support() {
    var plain = OpenAiChatModel.builder().baseUrl(URL).apiKey(KEY).modelName("gpt-5");
    var streaming = OpenAiStreamingChatModel.builder().baseUrl(URL).apiKey(KEY).modelName("gpt-5");
    // A TokenStream has no answer type, so its model is given the schema.
    var schema = JsonSchemas.jsonSchemaFrom(Answer.class).orElseThrow();
    var format = ResponseFormat.builder().type(ResponseFormatType.JSON).jsonSchema(schema).build();
    return AiServices.builder(Support.class)
        .chatModel(plain.build())
        .streamingChatModel(streaming.responseFormat(format).build())
        .tools(new Handbook())
        .build();
  }

  private static Answer read(TokenStream stream) throws IOException {
    var end = new CompletableFuture<ChatResponse>();
    stream.onCompleteResponse(end::complete).onError(end::completeExceptionally).start();
    return new ObjectMapper().readValue(end.join().aiMessage().text(), Answer.class);
  }

  /** Prints the plain answer, then the streamed one. */
  public static void main(String[] arguments) throws IOException {
    var support = support();
    var question = "When do I get my refund?";
    for (var answer : List.of(support.ask(question), read(support.stream(question)))) {
      System.out.println(answer.days() + " " + answer.text());
    }
  }
}

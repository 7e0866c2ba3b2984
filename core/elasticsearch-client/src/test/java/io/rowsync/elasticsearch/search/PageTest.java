package io.rowsync.elasticsearch.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.elasticsearch.TransientFault;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;

class PageTest {
  private static final String REPLY =
      """
      {"took":1,"timed_out":false,"_shards":{"total":1,"successful":1},"hits":{"max_score":null,\
      "hits":[{"_id":%s,"_score":-1.5E+3,"_seq_no":7,"_source":%s,"sort":[%1$s,8]}]}}""";

  @Property(seed = "1", tries = 300)
  void textThatLooksLikeJsonEndsNoValue(
      @ForAll
          @Chars({'"', '\\', '{', '}', '[', ']', '/', '*', ',', ':', '\n', '茶'})
          @StringLength(max = 8)
          String text)
      throws IOException {
    JsonNode document = Reply.JSON.valueToTree(Map.of(text, List.of(Map.of("a", text), 1)));
    String id = Reply.JSON.writeValueAsString(text);

    for (String stored : List.of(document.toString(), document.toPrettyString())) {
      Page page = read(REPLY.formatted(id, stored).getBytes(UTF_8));

      Hit hit = page.hits().get(0);
      assertThat(hit.id()).isEqualTo(text);
      assertThat(hit.sequence()).isEqualTo(7);
      assertThat(new String(hit.source(), UTF_8)).isEqualTo(document.toString());
      assertThat(page.lastSort()).hasToString("[" + id + ",8]");
    }
  }

  @Example
  void aReplyThatIsCutOffAnywhereIsNotAPage() {
    String stored = " /* \" */ {\"a\":1.10, // ]\"\n\"b\":\"\\\\\" /*} **/} // }\r\n";
    byte[] whole = REPLY.formatted("\"a\"", stored).getBytes(UTF_8);

    assertThat(read(whole).hits().get(0).source())
        .asString(UTF_8)
        .isEqualTo("{\"a\":1.10,\"b\":\"\\\\\"}");
    for (int length = 0; length < whole.length; length++) {
      byte[] part = Arrays.copyOf(whole, length);
      assertThatThrownBy(() -> read(part)).isInstanceOf(TransientFault.class);
    }
  }

  @Example
  void anotherServersAnswerIsNotAPage() {
    for (String body : List.of("<html>", "{}", "[]", "{\"hits\":[1]}", "{,}", "{\"hits\":}")) {
      assertThatThrownBy(() -> read(body.getBytes(UTF_8))).isInstanceOf(TransientFault.class);
    }
  }

  private static Page read(byte[] body) {
    return Page.of(body, 1, "read");
  }
}

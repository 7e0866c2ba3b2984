package io.rowsync.elasticsearch.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.elasticsearch.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;

/** A value that is left where it stands in a reply. */
final class RawJson {
  private final byte[] reply;
  private final int start;
  private final int end;
  private final boolean isPlain;

  /** A plain value has no line break and no comment. */
  RawJson(byte[] reply, int start, int end, boolean isPlain) {
    this.reply = reply;
    this.start = start;
    this.end = end;
    this.isPlain = isPlain;
  }

  /** A string's text, or a number's digits. */
  String text() throws IOException {
    int quote = reply[start] == '"' ? 1 : 0;
    String text = new String(reply, start + quote, end - start - 2 * quote, UTF_8);
    return text.indexOf('\\') < 0 ? text : tree().asText();
  }

  JsonNode tree() throws IOException {
    return Reply.JSON.readTree(reply, start, end - start);
  }

  /** The server hands a document back with the line breaks and comments that it came with. */
  byte[] onOneLine() {
    return isPlain ? Arrays.copyOfRange(reply, start, end) : rewritten();
  }

  private byte[] rewritten() {
    ByteArrayBuilder bytes = new ByteArrayBuilder();
    try (JsonParser in = Reply.JSON.createParser(reply, start, end - start);
        JsonGenerator out = Reply.JSON.createGenerator(bytes)) {
      while (in.nextToken() != null) {
        if (in.currentToken().isNumeric()) {
          out.writeNumber(in.getText());
        } else {
          out.copyCurrentEvent(in);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}

package io.rowsync.elasticsearch.search;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.elasticsearch.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;

/** An object or an array that is left where it stands in a reply. */
final class RawJson {
  private final byte[] reply;
  private final int start;
  private final int end;

  /** Passes over the value that the parser has just opened. */
  RawJson(byte[] reply, JsonParser parser) throws IOException {
    this.reply = reply;
    start = (int) parser.currentLocation().getByteOffset() - 1;
    end = (int) parser.skipChildren().currentLocation().getByteOffset();
  }

  JsonNode tree() throws IOException {
    return Reply.JSON.readTree(reply, start, end - start);
  }

  /** The server hands a document back with the line breaks and comments that it came with. */
  byte[] onOneLine() {
    for (int i = start + 1; i < end; i++) {
      byte next = reply[i];
      if (next == '\n' || next == '\r' || (next == '*' && reply[i - 1] == '/')) {
        return rewritten();
      }
    }
    return Arrays.copyOfRange(reply, start, end);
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

package io.rowsync.sink.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.rowsync.sink.write.Write;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lays out writes as the lines of a bulk request. A document is copied once and never parsed. */
public final class BulkBody {
  /** The most that a write adds to its names and its document. */
  private static final int FRAME_BYTES = 160;

  private static final byte[] INDEX = ascii("{\"index\":{\"_id\":\"");
  private static final byte[] CREATE = ascii("{\"create\":{\"_id\":\"");
  private static final byte[] DELETE = ascii("{\"delete\":{\"_id\":\"");
  private static final byte[] UPDATE = ascii("{\"update\":{\"retry_on_conflict\":3,\"_id\":\"");
  private static final byte[] OTHER_INDEX = ascii("\",\"_index\":\"");
  private static final byte[] ROUTING = ascii("\",\"routing\":\"");
  private static final byte[] VERSION = ascii("\",\"version_type\":\"external_gte\",\"version\":");
  private static final byte[] REQUIRE_ALIAS = ascii(",\"require_alias\":true");
  private static final byte[] END_ACTION = ascii("}}\n");
  private static final byte[] UPSERT = ascii("{\"doc_as_upsert\":true,\"doc\":");

  private byte[] bytes;
  private int length;

  private BulkBody(int capacity) {
    bytes = new byte[capacity];
  }

  static int bytesFor(Write write) {
    byte[] json = write.json();
    return FRAME_BYTES + write.id().length() + (json == null ? 0 : json.length);
  }

  public static ByteBuffer of(
      String defaultIndex, Map<String, String> aliases, List<Write> writes) {
    int capacity = 0;
    for (Write write : writes) {
      capacity += bytesFor(write);
    }
    BulkBody body = new BulkBody(capacity);
    for (Write write : writes) {
      byte[] json = write.json();
      // A delete cannot require an alias, and would create an index of the alias's name.
      body.action(write, defaultIndex, json == null ? null : aliases.get(write.index()));
      if (json != null) {
        body.document(json, write.action() == Write.Action.UPSERT);
      }
    }
    return ByteBuffer.wrap(body.bytes, 0, body.length);
  }

  private void action(Write write, String defaultIndex, @Nullable String alias) {
    append(
        switch (write.action()) {
          case INDEX -> INDEX;
          case UPSERT -> UPDATE;
          case APPEND -> CREATE;
          case DELETE -> DELETE;
        });
    text(write.id());
    String index = alias == null ? write.index() : alias;
    if (!index.equals(defaultIndex)) {
      append(OTHER_INDEX);
      text(index);
    }
    String routing = write.routing();
    if (routing != null) {
      append(ROUTING);
      text(routing);
    }
    if (write.isVersioned()) {
      append(VERSION);
      append(ascii(Long.toString(write.version())));
    } else {
      append('"');
    }
    if (alias != null) {
      append(REQUIRE_ALIAS);
    }
    append(END_ACTION);
  }

  private void document(byte[] json, boolean upsert) {
    if (upsert) {
      append(UPSERT);
    }
    append(json);
    // In JSON a raw line break is only white space. Here it would start another action.
    byte[] all = bytes;
    for (int i = length - json.length; i < length; i++) {
      if (all[i] == '\n') {
        all[i] = ' ';
      }
    }
    if (upsert) {
      append('}');
    }
    append('\n');
  }

  private void text(String text) {
    reserve(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~' || c == '"' || c == '\\') {
        append(new String(JsonStringEncoder.getInstance().quoteAsString(text)).getBytes(UTF_8));
        return;
      }
      bytes[length + i] = (byte) c;
    }
    length += text.length();
  }

  private void append(char c) {
    reserve(1);
    bytes[length++] = (byte) c;
  }

  private void append(byte[] more) {
    reserve(more.length);
    System.arraycopy(more, 0, bytes, length, more.length);
    length += more.length;
  }

  private void reserve(int more) {
    if (length + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(length + more, length + length / 2));
    }
  }

  private static byte[] ascii(String text) {
    return text.getBytes(UTF_8);
  }
}

package io.rowsync.reader;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.rowsync.elasticsearch.Reply;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** How far a {@link Part} has been read, in the shard's sequence numbers. */
final class Position {
  static final long END = Long.MAX_VALUE;

  private static final long FORMAT = 1;

  /** The index and the settings that the numbers are true of. */
  final String identity;

  /** Every write up to this one has been dealt with. */
  long floor = -1;

  /** What was sent above the floor, where earlier writes may still appear. */
  SentRanges sent = new SentRanges();

  /** The term of the primary that numbered those. */
  long term;

  /** What the floor becomes when the pass under way ends. */
  long passEnd = -1;

  /** The sort values that the pass has got to; null between passes. */
  @Nullable JsonNode after;

  Position(String identity) {
    this.identity = identity;
  }

  /** The start, unless the offset is of the same index and settings. */
  static Position resume(@Nullable Map<String, ?> offset, String identity) {
    Position stored = offset == null ? null : parse(offset);
    return stored != null && stored.identity.equals(identity) ? stored : new Position(identity);
  }

  static Position parse(Map<String, ?> offset) {
    try {
      if (number(offset, "format") != FORMAT) {
        throw new IllegalArgumentException("this version of Rowsync reads only format " + FORMAT);
      }
      Position position = new Position(text(offset, "identity"));
      position.floor = number(offset, "floor");
      if (offset.containsKey("sent")) {
        position.sent = SentRanges.parse(text(offset, "sent"));
        position.term = number(offset, "term");
      }
      if (offset.containsKey("after")) {
        position.passEnd = number(offset, "pass_end");
        position.after = Reply.JSON.readerFor(ArrayNode.class).readValue(text(offset, "after"));
      }
      return position;
    } catch (IllegalArgumentException | JsonProcessingException e) {
      throw new ConnectException("Cannot use the offset " + offset + ": " + e.getMessage(), e);
    }
  }

  private static long number(Map<String, ?> offset, String key) {
    if (offset.get(key) instanceof Number number && number.longValue() >= -1) {
      return number.longValue();
    }
    throw new IllegalArgumentException("'" + key + "' must be a number from -1 up");
  }

  private static String text(Map<String, ?> offset, String key) {
    if (offset.get(key) instanceof String text) {
      return text;
    }
    throw new IllegalArgumentException("'" + key + "' must be text");
  }

  Map<String, ?> toOffset() {
    Map<String, Object> offset = new LinkedHashMap<>();
    offset.put("format", FORMAT);
    offset.put("identity", identity);
    offset.put("floor", floor);
    if (term > 0) {
      offset.put("sent", sent.toString());
      offset.put("term", term);
    }
    if (after != null) {
      offset.put("pass_end", passEnd);
      offset.put("after", after.toString());
    }
    return offset;
  }
}

package io.rowsync.elasticsearch.search;

import java.io.EOFException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Finds where the values of a reply begin and end. It decodes no name or number of the documents,
 * so a hit of 1 KB takes 1.3 microseconds, against 2.2 with Jackson's {@code skipChildren} and 2.9
 * with the search for line breaks that a copy also needs.
 *
 * <p>Every method throws an {@link IOException} if the reply ends too early.
 */
final class JsonCursor {
  private final byte[] reply;
  private int position;

  JsonCursor(byte[] reply, int position) {
    this.reply = reply;
    this.position = position;
  }

  /** Steps over this bracket or separator, if it comes next. */
  boolean take(char mark) throws IOException {
    boolean isNext = peek() == mark;
    position += isNext ? 1 : 0;
    return isNext;
  }

  void require(char mark) throws IOException {
    if (!take(mark)) {
      throw new IOException("Expected " + mark + " at byte " + position);
    }
  }

  /** Stops before the value of the object's next member. Null after the last one. */
  @Nullable String nextName() throws IOException {
    if (!hasMoreBefore('}')) {
      return null;
    }
    String name = value().text();
    require(':');
    return name;
  }

  /** Steps over the comma before the next item, or else over the closing bracket. */
  boolean hasMoreBefore(char bracket) throws IOException {
    return take(',') || !take(bracket);
  }

  RawJson value() throws IOException {
    byte first = peek();
    int start = position;
    if (first == '{' || first == '[') {
      return container();
    }
    position = first == '"' ? endOfText(start + 1) : endOfWord(start);
    return new RawJson(reply, start, position, true);
  }

  private RawJson container() throws IOException {
    int start = position;
    int end = start;
    int depth = 0;
    boolean isPlain = true;
    do {
      switch (at(end++)) {
        case '"' -> end = endOfText(end);
        case '{', '[' -> depth++;
        case '}', ']' -> depth--;
        case '\n', '\r' -> isPlain = false;
        case '/' -> {
          isPlain = false;
          end = endOfComment(end);
        }
        default -> {}
      }
    } while (depth > 0);
    position = end;
    return new RawJson(reply, start, end, isPlain);
  }

  /** The server also hands back the blanks and comments that stood around a document. */
  private byte peek() throws IOException {
    while (true) {
      byte next = at(position);
      switch (next) {
        case ' ', '\t', '\n', '\r' -> position++;
        case '/' -> position = endOfComment(position + 1);
        default -> {
          return next;
        }
      }
    }
  }

  private int endOfText(int afterQuote) throws IOException {
    for (int i = afterQuote; i < reply.length; i++) {
      if (reply[i] == '"' && !isEscaped(i)) {
        return i + 1;
      }
    }
    throw new EOFException();
  }

  private boolean isEscaped(int quote) {
    int first = quote;
    while (reply[first - 1] == '\\') {
      first--;
    }
    return (quote - first) % 2 == 1;
  }

  /** A number, true, false or null. */
  private int endOfWord(int start) throws IOException {
    int end = start;
    while (Character.isLetterOrDigit(at(end)) || "+-.".indexOf(at(end)) >= 0) {
      end++;
    }
    if (end == start) {
      throw new IOException("Expected a value at byte " + start);
    }
    return end;
  }

  private int endOfComment(int afterSlash) throws IOException {
    int i = afterSlash + 1;
    if (at(afterSlash) == '*') {
      while (at(i) != '*' || at(i + 1) != '/') {
        i++;
      }
      return i + 2;
    }
    while (at(i) != '\n' && at(i) != '\r') {
      i++;
    }
    return i;
  }

  private byte at(int index) throws EOFException {
    if (index >= reply.length) {
      throw new EOFException();
    }
    return reply[index];
  }
}

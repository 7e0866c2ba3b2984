package io.rowsync.migrate.logstash;

import io.rowsync.migrate.input.Place;
import io.rowsync.migrate.input.Refusal;
import io.rowsync.migrate.input.TextFile;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A position in a Logstash config, past any white space and comments. */
final class Cursor {
  private static final int DEEPEST = 100;

  private final TextFile file;
  private final String text;
  private int at;
  private int line = 1;
  private int lineStart;
  private int depth;

  Cursor(TextFile file) {
    this.file = file;
    this.text = file.text();
    moveTo(0);
  }

  Place place() {
    return file.line(line);
  }

  boolean atEnd() {
    return at == text.length();
  }

  boolean sees(String start) {
    return text.startsWith(start, at);
  }

  boolean take(String symbol) {
    boolean found = sees(symbol);
    if (found) {
      moveTo(at + symbol.length());
    }
    return found;
  }

  Optional<String> take(Pattern token) {
    Matcher found = token.matcher(text).region(at, text.length());
    if (!found.lookingAt()) {
      return Optional.empty();
    }
    moveTo(found.end());
    return Optional.of(found.group());
  }

  void expect(String symbol) {
    if (!take(symbol)) {
      throw expected(symbol);
    }
  }

  /** Takes the closing bracket if it is next, and refuses to run into the end of the file. */
  boolean closes(String bracket, Place opened) {
    if (atEnd()) {
      throw opened.refuse("The bracket that opens here has no " + bracket + ".");
    }
    return take(bracket);
  }

  /** The text between two of the quotes. A backslash escapes that quote and nothing else. */
  Optional<String> quoted(char quote) {
    if (atEnd() || text.charAt(at) != quote) {
      return Optional.empty();
    }
    int end = at;
    do {
      end = text.indexOf(quote, end + 1);
    } while (end > 0 && text.charAt(end - 1) == '\\');
    if (end < 0) {
      throw place().refuse("The " + quote + " at column " + column() + " is never closed.");
    }
    if (end + 1 < text.length()
        && (text.charAt(end + 1) == quote || Character.isLetterOrDigit(text.charAt(end + 1)))) {
      throw place()
          .refuse(
              "The text that starts at column "
                  + column()
                  + (text.charAt(end + 1) == quote
                      ? " ends with one " + quote + " too many."
                      : " runs into other text. Look for a "
                          + quote
                          + " that is missing, or that lacks or follows a backslash."));
    }
    String content = text.substring(at + 1, end).replace("\\" + quote, String.valueOf(quote));
    moveTo(end + 1);
    return Optional.of(content);
  }

  /** Reads something that may hold more of its own kind. */
  <T> T inside(Supplier<T> reading) {
    if (++depth > DEEPEST) {
      throw place()
          .refuse("Brackets, branches and conditions nest at most " + DEEPEST + " levels deep.");
    }
    T result = reading.get();
    depth--;
    return result;
  }

  /** Quotes nothing of the file, which holds passwords. */
  Refusal expected(String what) {
    if (atEnd()) {
      return place().refuse("The file ends where " + what + " should follow.");
    }
    boolean foreign = text.charAt(at) > '~';
    String advice =
        !foreign
            ? ""
            : Character.isLetter(text.charAt(at))
                ? " If this is a comment, start it with #."
                : " There is a typographic quote, a special space or the like. Type it again.";
    return place().refuse("Expected " + what + " at column " + column() + "." + advice);
  }

  private int column() {
    return at - lineStart + 1;
  }

  private void moveTo(int end) {
    boolean inComment = false;
    for (; at < text.length(); at++) {
      char next = text.charAt(at);
      if (next == '\n') {
        line++;
        lineStart = at + 1;
        inComment = false;
      } else if (at >= end && !inComment && next != ' ' && next != '\t') {
        if (next != '#') {
          return;
        }
        inComment = true;
      }
    }
  }
}

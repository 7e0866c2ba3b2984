package io.rowsync.migrate.input;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file's text, with line ends as {@code \n} and no byte-order mark. */
public record TextFile(Path path, String text) {
  private static final int LARGEST_MB = 8;

  /** Errors are pinned to the place that named the file. */
  public static TextFile read(Path path, Place namedAt) {
    try {
      if (Files.size(path) > LARGEST_MB << 20) {
        throw namedAt.refuse(path + " is larger than " + LARGEST_MB + " MB.");
      }
      return new TextFile(
          path, Files.readString(path).replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n"));
    } catch (CharacterCodingException e) {
      throw namedAt.refuse(path + " is not UTF-8 text. Save it as UTF-8.");
    } catch (IOException e) {
      throw namedAt.refuse("Cannot read " + path + " (" + e.getClass().getSimpleName() + ").");
    }
  }

  public Place line(int number) {
    return new Place(path, Math.max(1, number));
  }
}

package io.rowsync.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Elasticsearch's limit on ids, and the id that a row with a longer one is indexed under. */
public final class DocumentIds {
  public static final int MAX_BYTES = 512;

  /** Even at four bytes each, these leave room for the hash. */
  private static final int KEPT_CHARACTERS = 100;

  private static final Pattern SHORTENED =
      Pattern.compile("(?s).{" + KEPT_CHARACTERS + "}#[0-9a-f]{64}");

  private DocumentIds() {}

  public static boolean fits(String id) {
    return id.length() <= MAX_BYTES / 3 || id.getBytes(UTF_8).length <= MAX_BYTES;
  }

  /** The id itself, or its first 100 characters, {@code #} and the SHA-256 of it all in hex. */
  public static String fitting(String id) {
    return fits(id)
        ? id
        : id.substring(0, id.offsetByCodePoints(0, KEPT_CHARACTERS)) + "#" + sha256(id);
  }

  /** Whether the id may be what {@link #fitting} made of a longer one, which it does not tell. */
  public static boolean looksShortened(String id) {
    return SHORTENED.matcher(id).matches();
  }

  public static String sha256(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java has SHA-256", e);
    }
  }
}

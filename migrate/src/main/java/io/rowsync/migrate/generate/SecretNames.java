package io.rowsync.migrate.generate;

import java.util.Locale;
import java.util.regex.Pattern;

/** Tells from the name of a column, an option or a variable whether it holds a secret. */
public final class SecretNames {
  private static final Pattern BETWEEN_WORDS =
      Pattern.compile("[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})");

  private static final String PASSWORD = "pass ?(?:word|wd|wort|phrase|code)|pa?swd|pwd|psw";
  private static final String KEY =
      "(?:api|app|access|activation|auth|client|consumer|crypto?|encryption|hmac|licen[cs]e|master"
          + "|priv|private|recovery|reset|session|signing|ssh|stream|totp|verification) ?keys?";
  private static final String CODE =
      "(?:access|activation|auth|authorization|backup|confirm|confirmation|invite|login|mfa|otp|pin"
          + "|recovery|remember|reset|security|sms|verify|verification) ?codes?";

  /** Words that say so wherever they stand. */
  private static final Pattern ANYWHERE =
      Pattern.compile(
          PASSWORD + "|secret(?!ar|ion|or)|credential|密码|\\b(?:mima|kennwort|senha|contrase.a)\\b");

  /** Words that say so at the end only: user_pass, but not pass_rate. */
  private static final Pattern AT_END =
      Pattern.compile(
          "(?:(?<!boarding |bus |day |mountain |season |ski )\\b"
              + "(?:user|admin|login|member|db|ftp|mail|smtp|old|new|u)?pass"
              + "|\\b(?:user|pass|pw)?(?:pw|salt)|tokens?|"
              + KEY
              + "|"
              + CODE
              + "|\\b(?:[th]?otp|pin|cv[cv]|jwt|mnemonic|bearer)|(?:[th]?otp|mfa) seed|seed phrase"
              + "|(?:security|reset|remember|activation|login|auth|session) ?(?:answer|stamp|hash|digest))"
              + "(?: ?(?:hash|hashed|digest|md|sha|bcrypt|crypt|enc|encrypted|encoded|ciphertext|plain"
              + "|raw|value|text|old|new|tmp|temp|backup|pem))*$");

  /** Says something about a secret, such as password_changed_at. */
  private static final Pattern DESCRIBES =
      Pattern.compile(
          "^(?:is|has|must|needs?|force|requires?|uses?|show|allow|max|min|num) .*"
              + "|.* (?:at|date|time|expires|expiry|count|attempts|type|kind|format|algo|algorithm"
              + "|policy|status|strength|length|version|enabled|required|changed|id|name)");

  private static final Pattern NUMBER =
      Pattern.compile("(?:" + PASSWORD + "|" + CODE + "|\\b(?:[th]?otp|pin|cv[cv]))$");

  private SecretNames() {}

  public static boolean isSecret(String name) {
    String words = words(name);
    return !DESCRIBES.matcher(words).matches()
        && (ANYWHERE.matcher(words).find() || AT_END.matcher(words).find());
  }

  /** The same for a number, of which a pin is secret, and grams of salt are not. */
  public static boolean isSecretNumber(String name) {
    return isSecret(name) && NUMBER.matcher(words(name)).find();
  }

  /** The name's words in lower case, with spaces between them. */
  public static String words(String name) {
    return BETWEEN_WORDS
        .matcher(name)
        .replaceAll(" ")
        .strip()
        .replaceAll(" +", " ")
        .toLowerCase(Locale.ROOT);
  }
}

package io.rowsync.cli.init;

import io.rowsync.migrate.generate.SecretNames;
import java.util.regex.Pattern;

/** Recognises password hashes and keys. Bare hex is not one: it could as well be a checksum. */
final class SecretValues {
  private static final Pattern HASH =
      Pattern.compile(
          String.join(
              "|",
              // crypt's format: bcrypt, argon2, scrypt, phpass, Drupal, WordPress, MySQL 8
              "U?(?:\\$wp)?\\$(?:[1567AHPSy]|2[abxy]?|gy|apr1|md5[^$]*|sha1|argon2(?:id|i|d)|scrypt|s0"
                  + "|(?:pbkdf2|bcrypt)[\\w-]*)\\$.{20,}",
              // Django, Werkzeug
              "(?:argon2|bcrypt|pbkdf2|scrypt)\\w*[$:].{20,}",
              "(?:md5|sha\\d+)\\$\\w*\\$\\p{XDigit}{32,}",
              // LDAP, Dovecot, Spring
              "(?i:\\{(?:s?sha|s?md5|crypt|bcrypt|scrypt|pbkdf2|argon2|pkcs5s2|blf|noop)[\\w@-]*})\\S+",
              // MySQL, PostgreSQL
              "\\*[0-9A-F]{40}|md5[0-9a-f]{32}|SCRAM-SHA-\\d+\\$.{20,}",
              // MediaWiki, ASP.NET Identity, and a salt behind the hash as in Joomla and Magento
              ":(?:[AB]|pbkdf2\\w*|bcrypt):.{20,}|AQAAAA[A-Za-z0-9+/]{74,}={0,2}",
              "(?:\\p{XDigit}{32}){1,2}:(?=\\w*[g-zG-Z])\\w{2,32}(?::\\w+)*",
              // Private keys, JSON Web Tokens
              "-----BEGIN [A-Z ]*PRIVATE KEY.*|eyJ[\\w-]+\\.eyJ[\\w-]+\\.[\\w-]+"),
          Pattern.DOTALL);

  /** JSON, an array, or what PHP serialises. */
  private static final Pattern STRUCTURE = Pattern.compile("[{\\[]|[aO]:\\d");

  private static final Pattern ELEMENT = Pattern.compile("[^\"{}]{20,}");
  private static final Pattern TEXT_MEMBER = Pattern.compile("\"([^\"]++)\"\\s*:\\s*\"[^\"]");

  private SecretValues() {}

  static boolean isSecret(String value) {
    String text = value.strip();
    return HASH.matcher(text).matches() || (STRUCTURE.matcher(text).lookingAt() && holdsOne(text));
  }

  private static boolean holdsOne(String structure) {
    return ELEMENT
            .matcher(structure)
            .results()
            .anyMatch(part -> HASH.matcher(part.group()).matches())
        || TEXT_MEMBER
            .matcher(structure)
            .results()
            .anyMatch(name -> SecretNames.isSecret(name.group(1)));
  }
}

package io.rowsync.cli.init;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SecretValuesTest {
  @Test
  void knowsHashesAloneOrInAStructure() {
    assertThat(
            filled(
                """
                $2b$12$TEXT
                $wp$2y$10$TEXT
                $argon2id$v=19$m=65536,t=3,p=4$TEXT$TEXT
                $P$BTEXT
                $S$DTEXT
                $6$rounds=5000$salt$TEXT
                $1$salt$TEXT
                $y$j9T$TEXT
                $A$005$TEXT
                $pbkdf2-sha256$29000$TEXT
                pbkdf2_sha256$600000$salt$TEXT=
                pbkdf2:sha256:600000$salt$HEX
                scrypt:32768:8:1$salt$HEX
                sha1$salt$HEX01234567
                {SSHA}TEXT
                {bcrypt}$2a$10$TEXT
                *0123456789ABCDEF0123456789ABCDEF01234567
                md5HEX
                SCRAM-SHA-256$4096:TEXT
                AQAAAAIAAYagAAAAETEXTTEXTTEXT==
                HEX:xyz123
                -----BEGIN RSA PRIVATE KEY-----
                {"before": ["$2y$10$TEXT"]}
                {"apiKey": "k"}
                a:1:{i:0;s:34:"$P$BTEXT";}
                """))
        .allMatch(SecretValues::isSecret);
  }

  @Test
  void passesChecksumsPricesAndProse() {
    assertThat(
            filled(
                """
                HEX
                HEXHEX
                sha256:HEXHEX
                HEX:1024
                $5
                $1$ a piece
                bcrypt is slow, and TEXT
                A hash looks like $2y$10$TEXT
                {"passenger": "Ada", "token_type": "bearer"}
                {shape}
                """))
        .noneMatch(SecretValues::isSecret);
  }

  private static Stream<String> filled(String lines) {
    return lines
        .replace("TEXT", "Zm9vYmFyYmF6cXV4MDEyMzQ1")
        .replace("HEX", "0123456789abcdef".repeat(2))
        .lines();
  }
}

package io.rowsync.migrate.generate;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PasswordsTest {
  @Test
  void twoSecretsNeverShareAVariable() {
    var passwords = new Passwords();
    String literal = passwords.reference(Passwords.DATABASE, "hush", "a");
    String given = passwords.reference(Passwords.DATABASE, "${env:DB_PASSWORD}", "b");

    assertThat(literal).isEqualTo("${env:DB_PASSWORD}");
    assertThat(given).startsWith("${env:DB_PASSWORD").isNotEqualTo(literal);
    assertThat(passwords.reference(Passwords.DATABASE, "${env:DB_PASSWORD}", "c")).isEqualTo(given);
  }
}

package io.rowsync.migrate.generate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoginTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jdbc:mysql://h/db?user=u&password=p%26q&useSSL=false | jdbc:mysql://h/db?useSSL=false | u | p&q
          jdbc:mysql://h:3306/db?USER=u@azure&Password=p=q | jdbc:mysql://h:3306/db | u@azure | p=q
          jdbc:mysql://u:p@q/r+@h:3306/db?a=b | jdbc:mysql://h:3306/db?a=b | u | p@q/r+
          jdbc:mysql://[::1]:3306/db?user=u@x | jdbc:mysql://[::1]:3306/db | u@x | ''
          https://u:100%@h:9200 | https://h:9200 | u | 100%
          """)
  void takesCredentialsOutOfTheUrl(String given, String url, String user, String password) {
    assertThat(Login.of(given, "", "")).isEqualTo(new Login(url, user, password));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:mysql://(host=h,password=hush)/db",
        "jdbc:mysql://u:hush?x@h/db",
        "jdbc:mysql://u:hush@h1,u:hush@h2/db",
        "jdbc:mysql://h/db?a=b;password=hush"
      })
  void refusesAUrlThatWouldKeepAPassword(String url) {
    assertThatThrownBy(() -> Login.of(url, "", ""))
        .hasMessageContaining("holds a password")
        .hasMessageNotContaining("hush");
  }

  @Test
  void givesEachSecretItsOwnVariable() {
    var passwords = new Passwords();

    var first =
        Login.of("jdbc:mysql://h/a?keyStorePassword=one", "u", "two").sourceKeys(passwords, "");
    var second = Login.of("jdbc:mysql://h/b", "u", "three").sourceKeys(passwords, "");

    assertThat(first.values())
        .containsExactly(
            "jdbc:mysql://h/a?keyStorePassword=${env:DB_KEYSTOREPASSWORD}",
            "u",
            "${env:DB_PASSWORD}");
    assertThat(second).containsEntry("connection.password", "${env:DB_PASSWORD_2}");
  }

  @Test
  void completesNodes() {
    assertThat(Login.ofNodes(List.of("a", "b:9201", "https://u:p@c", "//d"), "http", "", ""))
        .isEqualTo(new Login("http://a:9200,http://b:9201,https://c,http://d:9200", "u", "p"));
  }
}

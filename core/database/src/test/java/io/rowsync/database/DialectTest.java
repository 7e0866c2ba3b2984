package io.rowsync.database;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.record.KeyText;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DialectTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      mariadb    | (t.`a`>? OR t.`a`=? AND t.`b`>?) AND (t.`a`<? OR t.`a`=? AND t.`b`<=?)
      POSTGRESQL | (t."a", t."b")>(?,?) AND (t."a", t."b")<=(?,?)
      h2         | t."a">=? AND (t."a">? OR t."a"=? AND t."b">?) AND t."a"<=? AND (t."a"<? OR t."a"=? AND t."b"<=?)
      """)
  void theUrlDecidesHowARangeIsSpelt(String scheme, String expected) {
    var settings = new ConnectionSettings("jdbc:" + scheme + ":x", null, null, Duration.ZERO);
    Syntax syntax = Dialect.of(settings).syntax;
    KeyColumns key =
        KeyColumns.of(
            "t", List.of(Column.of("a", SqlType.INTEGER), Column.of("b", SqlType.INTEGER)));

    Sql range = key.between(syntax, KeyText.of(List.of("1", "2")), KeyText.of(List.of("3", "4")));

    assertThat(syntax.spell(range.text())).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      HY000, 1205, Lock wait timeout,        true
      70100, 1969, Too slow,                 true
      55P03, 0,    Lock not available,       true
      57014, 0,    Cancelled,                true
      08S01, 0,    Link failure,             true
      08S01, 0,    Exceeded maxResultBuffer, false
      08004, 1045, Access denied,            false
      42P01, 0,    No such table,            false
      """)
  void onlyOutagesAreTransient(String state, int number, String message, boolean expected) {
    assertThat(SqlErrors.isTransient(new SQLException(message, state, number))).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Unknown column 'i.nme' in 'field list'",
        "ERROR: column \"nme\" does not exist",
        "ERROR: column i.nme does not exist"
      })
  void findsTheUnknownColumn(String message) {
    assertThat(SqlErrors.unknownColumn(new SQLException(message))).contains("nme");
  }
}

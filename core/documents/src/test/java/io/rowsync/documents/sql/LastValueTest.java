package io.rowsync.documents.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class LastValueTest {
  private static final String START = "SELECT id FROM item WHERE ";

  static Stream<Arguments> aConditionKeepsTheRowsThatAnyRunWouldPick() {
    return Examples.of(
        """
        updated_at > :sql_last_value
        => updated_at > '1970-01-01'

        :sql_last_value <= id ORDER BY id LIMIT 100
        => id >= 0 ORDER BY id

        stock > 0 AND (updated_at > :sql_last_value OR name = 'a')
        => ((stock > 0)) AND ((updated_at > '1970-01-01') OR ((name = 'a')))

        NOT (updated_at <= :sql_last_value OR stock = 0)
        => (updated_at > '1970-01-01') AND ((NOT (stock = 0)))

        :sql_last_value IS NULL OR id > :sql_last_value
        => (1=0) OR (id > 0)

        updated_at > :sql_last_value - INTERVAL 1 DAY
        => (updated_at) IS NOT NULL

        UNIX_TIMESTAMP(updated_at) > :sql_last_value AND updated_at < NOW()
        => (UNIX_TIMESTAMP(updated_at) > 0) AND ((updated_at < (CURRENT_TIMESTAMP(6) + INTERVAL '1' SECOND)))

        id > :sql_last_value AND updated_at < NOW() - INTERVAL 10 SECOND
        => (id > 0) AND ((updated_at < (CURRENT_TIMESTAMP(6) + INTERVAL '1' SECOND) - INTERVAL 0 SECOND))

        id > :sql_last_value AND updated_at < NOW() - INTERVAL 2 DAY
        => (id > 0) AND ((updated_at < (CURRENT_TIMESTAMP(6) + INTERVAL '1' SECOND) - INTERVAL 2 DAY))

        updated_at < NOW() LIMIT 5
        => updated_at < NOW() LIMIT 5

        IF(stock > 0, id > :sql_last_value, 0)
        => IF(stock > 0, id > :sql_last_value, 0)
        """);
  }

  @ParameterizedTest
  @MethodSource
  void aConditionKeepsTheRowsThatAnyRunWouldPick(String sql, String expected) throws SQLException {
    Analysed query = Analysed.of(START + sql);

    LastValue.remove(query.graph());

    assertThat(query.scope().select()).hasToString(START + expected);
  }

  static Stream<Arguments> theComparedColumnsAreTheOnesToTrack() {
    return Examples.of(
        """
        SELECT i.id FROM item i JOIN brand b ON b.id = i.brand_id
        WHERE GREATEST(i.updated_at, b.updated_at) > :sql_last_value AND i.stock > 0
        => item.updated_at brand.updated_at

        SELECT id, updated_at AS changed FROM item HAVING changed > :sql_last_value
        => item.updated_at

        SELECT id FROM item WHERE id IN (SELECT item_id FROM tag WHERE tag.id > :sql_last_value)
        => tag.id
        """);
  }

  @ParameterizedTest
  @MethodSource
  void theComparedColumnsAreTheOnesToTrack(String sql, String expected) throws SQLException {
    assertThat(LastValue.remove(Analysed.of(sql).graph()))
        .map(Analysed::name)
        .containsExactly(expected.split(" "));
  }
}

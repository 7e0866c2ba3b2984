package io.rowsync.documents.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowsync.database.SetupException;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.sf.jsqlparser.statement.select.Select;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SelectParserTest {
  static Stream<Arguments> readsMySqlAsTheServerDoes() {
    return Examples.of(
        """
        select id /* why */ from item; # the end
        => SELECT id FROM item

        SELECT "it's", 'a\\'b' FROM item
        => SELECT 'it''s', 'a''b' FROM item

        SELECT id FROM item WHERE stock MOD 2 = 0 && id > 1 || id < 0
        => SELECT id FROM item WHERE stock % 2 = 0 AND id > 1 OR id < 0

        SELECT number, file FROM item
        => SELECT `number`, `file` FROM item

        SELECT CONVERT(name, DATE) FROM item
        => SELECT CAST(name AS DATE) FROM item

        ((SELECT 'a; INTO ? FOR UPDATE' FROM item))
        => SELECT 'a; INTO ? FOR UPDATE' FROM item
        """);
  }

  @ParameterizedTest
  @MethodSource
  void readsMySqlAsTheServerDoes(String sql, String expected) {
    assertThat(printed(mySql(sql))).isEqualTo(expected);
  }

  static Stream<Arguments> readsPostgresAsTheServerDoes() {
    return Examples.of(
        """
        SELECT "Name", Stock FROM Item /* a /* nested */ comment */
        => SELECT `Name`, stock FROM item

        SELECT $x$it's$x$ || name FROM item
        => SELECT 'it''s' || name FROM item

        SELECT id::text FROM item WHERE extra ? 'a'
        => SELECT id::text FROM item WHERE extra ?? 'a'
        """);
  }

  @ParameterizedTest
  @MethodSource
  void readsPostgresAsTheServerDoes(String sql, String expected) {
    assertThat(printed(SelectParser.parsePostgres(sql, "query"))).isEqualTo(expected);
  }

  static Stream<Arguments> refusesAllButOneSelectThatOnlyReads() {
    return Examples.of(
        """
        DELETE FROM item => exactly one SELECT

        SELECT 1; DROP TABLE item => exactly one SELECT

        SELECT id FROM item INTO OUTFILE 'x' => Remove its INTO

        SELECT * FROM (SELECT id FROM item FOR UPDATE) i => Remove its FOR UPDATE

        SELECT @n := 1 => Remove its :=

        SELECT /*! SLEEP(1), */ 1 => inside a /*! comment

        SELECT 1) UNION (SELECT 2 => do not pair up

        SELECT 'open => never closed

        SELECT id FROM item WHERE id = ? => Name parameters
        """);
  }

  @ParameterizedTest
  @MethodSource
  void refusesAllButOneSelectThatOnlyReads(String sql, String expected) {
    assertThatThrownBy(() -> mySql(sql))
        .isInstanceOf(SetupException.class)
        .hasMessageContaining(expected);
  }

  @Test
  void theServersModesDecideWhatQuotesAndPipesMean() {
    Select select =
        SelectParser.parse(
            "SELECT \"name\" || 'x' FROM item", Set.of("ANSI_QUOTES", "PIPES_AS_CONCAT"), "query");

    assertThat(printed(select)).isEqualTo("SELECT `name` || 'x' FROM item");
  }

  @Test
  void whatTheParserMisreadsIsKeptAsText() {
    String sql = "SELECT id FROM item WHERE 1 MEMBER OF (name) AND stock > 0";

    assertThat(mySql(sql)).isInstanceOf(Unparsed.class).hasToString(sql);
  }

  /** Documents are planned on the threads of a pool. */
  @Test
  void anyTextStaysOneStringWhileOtherThreadsParse() {
    IntStream.range(0, 200)
        .parallel()
        .forEach(
            seed -> {
              String text = randomText(new Random(seed));
              String sql = "SELECT '" + text.replace("'", "''") + "' FROM item WHERE id = :id";

              Template parsed =
                  Template.of(SelectParser.parse(sql, Set.of("NO_BACKSLASH_ESCAPES"), "query"));

              assertThat(parsed.names()).as(sql).containsExactly("id");
              assertThat(parsed.texts().get(0) + ":id").isEqualTo(sql);
            });
  }

  private static String randomText(Random random) {
    List<String> pieces =
        List.of(
            "'", "\"", "`", "\\", ";", "?", ":x", "--", "#", "/*", "*/", "(", " ", " INTO ", "é");
    return random
        .ints(random.nextInt(8), 0, pieces.size())
        .mapToObj(pieces::get)
        .collect(joining());
  }

  private static Select mySql(String sql) {
    return SelectParser.parse(sql, Set.of(), "query");
  }

  private static String printed(Select select) {
    assertThat(select).isNotInstanceOf(Unparsed.class);
    return Template.of(select).texts().get(0);
  }
}

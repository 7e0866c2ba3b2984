package io.rowsync.database.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.database.ForeignKey;
import io.rowsync.database.ForeignKey.Action;
import io.rowsync.database.TableName;
import java.util.List;
import org.junit.jupiter.api.Test;

class MySqlForeignKeysTest {
  private static final TableName LINE = new TableName("shop", "line");

  @Test
  void readsEachKeyWithItsRulesHoweverNamesAreQuoted() {
    String definition =
        """
        CREATE TABLE `line` (
          `note` text COMMENT ' CONSTRAINT `x` FOREIGN KEY (`a`) REFERENCES `b` (`c`)',
          CONSTRAINT `k1` FOREIGN KEY (`a``b`, `c, d`) REFERENCES `other`.`or.der` (`x`, `y`) ON DELETE CASCADE,
          CONSTRAINT "k2" FOREIGN KEY ("a""b") REFERENCES "item" ("id") ON DELETE SET NULL ON UPDATE CASCADE,
          CONSTRAINT k3 FOREIGN KEY (tag_id) REFERENCES tag (id) ON DELETE NO ACTION
        ) ENGINE=InnoDB
        """;

    assertThat(MySqlForeignKeys.parse(LINE, definition))
        .containsExactly(
            new ForeignKey(
                LINE,
                List.of("a`b", "c, d"),
                new TableName("other", "or.der"),
                List.of("x", "y"),
                Action.CASCADE,
                Action.NONE),
            new ForeignKey(
                LINE,
                List.of("a\"b"),
                new TableName("shop", "item"),
                List.of("id"),
                Action.RESET,
                Action.CASCADE),
            new ForeignKey(
                LINE,
                List.of("tag_id"),
                new TableName("shop", "tag"),
                List.of("id"),
                Action.NONE,
                Action.NONE));
  }
}

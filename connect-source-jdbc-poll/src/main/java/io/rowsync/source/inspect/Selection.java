package io.rowsync.source.inspect;

import io.rowsync.database.Database;
import io.rowsync.database.KeyColumns;
import io.rowsync.database.Sql;
import io.rowsync.database.SqlType;
import io.rowsync.documents.build.Page;
import io.rowsync.documents.build.Root;
import io.rowsync.documents.sql.SelectParser;
import io.rowsync.documents.sql.Template;
import java.sql.SQLException;
import java.util.List;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** The rows of a main table that meet a user's condition, whether or not they give a document. */
public final class Selection {
  private static final String BEFORE_CONDITION = "SELECT 1 WHERE ";
  private static final int KEYS_PER_PAGE = 10_000;

  private final Database database;
  private final KeyColumns key;
  private final Sql start;

  Selection(Database database, Root root, String given) throws SQLException {
    this.database = database;
    this.key = root.key();
    String condition = given.replaceFirst("(?i)^\\s*WHERE\\b", "").replaceFirst(";\\s*$", "");
    String select = "SELECT " + key.list() + " FROM " + root.keySource() + " WHERE ";
    // Parsed bare, so that it cannot close the parenthesis that keeps an OR within the page.
    Select parsed = SelectParser.parse(BEFORE_CONDITION + condition, database, "--where");
    String respelled = Template.of(parsed).fill(name -> Sql.of(":" + name)).text();
    this.start = Sql.of(select + "(" + respelled.substring(BEFORE_CONDITION.length()) + ")");
  }

  /** A page of a walk over their keys, which starts after null. */
  public Page<String> keysAfter(@Nullable String after) throws SQLException {
    Sql sql =
        start
            .and(key.between(database.syntax(), after, null))
            .plus(" ORDER BY " + key.list() + database.syntax().limit(0, KEYS_PER_PAGE));
    Database.Work<List<String>> reading = () -> database.keys(sql, key);
    // A time in the condition means what it does in the user's own client, but keys are in UTC.
    boolean keyHasZone = key.columns().stream().anyMatch(part -> part.type() == SqlType.TIMESTAMP);
    return Page.ofKeys(keyHasZone ? reading.run() : database.inServerZone(reading), KEYS_PER_PAGE);
  }
}

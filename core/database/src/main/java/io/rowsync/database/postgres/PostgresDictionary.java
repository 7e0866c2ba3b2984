package io.rowsync.database.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.rowsync.database.Column;
import io.rowsync.database.Column.Trait;
import io.rowsync.database.Database;
import io.rowsync.database.Dictionary;
import io.rowsync.database.ForeignKey;
import io.rowsync.database.ForeignKey.Action;
import io.rowsync.database.LastWrite;
import io.rowsync.database.Replication;
import io.rowsync.database.ResultColumn;
import io.rowsync.database.Row;
import io.rowsync.database.Sql;
import io.rowsync.database.SqlType;
import io.rowsync.database.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The tables of one PostgreSQL database. */
record PostgresDictionary(Database database) implements Dictionary {
  /**
   * A partitioned table stands for its partitions. Those that lack a grant are listed, to be
   * reported.
   */
  private static final String TABLES =
      """
      SELECT nspname, relname FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
      WHERE relkind IN ('r', 'p') AND NOT relispartition
        AND nspname !~ '^pg_' AND nspname <> 'information_schema'
      """;

  /** A standby counts no writes, and a parent none of its children's. TRUNCATE gives a new file. */
  private static final String WRITES =
      """
      SELECT nspname, relname, concat_ws(' ', pg_relation_filenode(c.oid), pg_stat_get_tuples_inserted(c.oid),
        pg_stat_get_tuples_updated(c.oid), pg_stat_get_tuples_deleted(c.oid))
      FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
      WHERE relkind = 'r' AND NOT relhassubclass AND NOT relrowsecurity
        AND NOT pg_is_in_recovery() AND current_setting('track_counts')::boolean
      """;

  private static final String SCHEMA_ON_PATH =
      """
      SELECT COALESCE((SELECT nspname FROM pg_catalog.pg_class c
        JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace WHERE c.oid = to_regclass(?)), current_schema())
      """;

  /**
   * The name; whether it is serial or an identity; whether a time has microseconds; the labels; the
   * modifier.
   */
  private static final String COLUMNS =
      """
      SELECT attname, attidentity <> '' OR COALESCE(pg_get_expr(adbin, adrelid) LIKE 'nextval(%', false),
        atttypmod IN (-1, 6) AND typtypmod IN (-1, 6),
        ARRAY(SELECT enumlabel FROM pg_catalog.pg_enum WHERE enumtypid IN (t.oid, typbasetype) ORDER BY enumsortorder),
        GREATEST(atttypmod, typtypmod, 0)
      FROM pg_catalog.pg_attribute JOIN pg_catalog.pg_type t ON t.oid = atttypid
      LEFT JOIN pg_catalog.pg_attrdef ON adrelid = attrelid AND adnum = attnum
      WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped
        AND has_column_privilege(attrelid, attnum, 'SELECT')
      ORDER BY attnum
      """;

  /** No index covers the rows of tables that inherit from this one. */
  private static final String INDEXES =
      """
      SELECT array_agg(COALESCE(attname, '') ORDER BY place),
        bool_and(indisunique AND COALESCE(attnotnull, false)
          AND (t.relkind = 'p' OR NOT EXISTS (SELECT FROM pg_catalog.pg_inherits WHERE inhparent = t.oid)))
      FROM pg_catalog.pg_index JOIN pg_catalog.pg_class t ON t.oid = indrelid
      JOIN pg_catalog.pg_class i ON i.oid = indexrelid JOIN pg_catalog.pg_am m ON m.oid = i.relam
      CROSS JOIN unnest(indkey) WITH ORDINALITY part (number, place)
      LEFT JOIN pg_catalog.pg_attribute ON attrelid = t.oid AND attnum = number
      WHERE t.oid = ?::regclass AND indisvalid AND indpred IS NULL AND amname = 'btree' AND place <= indnkeyatts
      GROUP BY indisprimary, i.relname ORDER BY indisprimary DESC, i.relname
      """;

  /** The information_schema shows a constraint only to a user who may do more than read. */
  private static final String FOREIGN_KEYS =
      """
      SELECT cs.nspname, c.relname, array_agg(ca.attname ORDER BY place),
        ps.nspname, p.relname, array_agg(pa.attname ORDER BY place), confdeltype, confupdtype
      FROM pg_catalog.pg_constraint CROSS JOIN unnest(conkey, confkey) WITH ORDINALITY part (child, parent, place)
      JOIN pg_catalog.pg_class c ON c.oid = conrelid JOIN pg_catalog.pg_namespace cs ON cs.oid = c.relnamespace
      JOIN pg_catalog.pg_class p ON p.oid = confrelid JOIN pg_catalog.pg_namespace ps ON ps.oid = p.relnamespace
      JOIN pg_catalog.pg_attribute ca ON ca.attrelid = c.oid AND ca.attnum = part.child
      JOIN pg_catalog.pg_attribute pa ON pa.attrelid = p.oid AND pa.attnum = part.parent
      WHERE contype = 'f' AND has_table_privilege(c.oid, 'SELECT') AND has_table_privilege(p.oid, 'SELECT')
      GROUP BY 1, 2, conname, 4, 5, 7, 8 ORDER BY 1, 2, conname
      """;

  private static final String ESTIMATE =
      """
      SELECT COALESCE(sum(GREATEST(reltuples, 0)), 0)::bigint FROM pg_catalog.pg_class
      WHERE relkind <> 'p' AND oid IN (SELECT ?::regclass UNION SELECT relid FROM pg_partition_tree(?::regclass))
      """;

  /** A view's rule is read as it is stored, because pg_get_viewdef would lock its tables. */
  private static final String FINGERPRINTS =
      """
      SELECT relname, md5(concat_ws(' ', c.oid,
        ARRAY(SELECT (attname, atttypid, atttypmod, attcollation, attnotnull, attidentity, atthasdef,
            has_column_privilege(attrelid, attnum, 'SELECT'))
          FROM pg_catalog.pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum),
        ARRAY(SELECT (indexrelid, indisprimary) FROM pg_catalog.pg_index WHERE indrelid = c.oid AND indisvalid ORDER BY indexrelid),
        ARRAY(SELECT ev_action::text FROM pg_catalog.pg_rewrite WHERE ev_class = c.oid AND ev_type = '1'),
        relkind = 'r' AND relhassubclass))
      FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace WHERE nspname = ?
      """;

  @Override
  public String defaultDatabase() throws SQLException {
    return database.text(Sql.of("SELECT current_schema()"));
  }

  @Override
  public String databaseOf(String table) throws SQLException {
    return database.text(Sql.of(SCHEMA_ON_PATH, PostgresSyntax.INSTANCE.spell(Sql.quote(table))));
  }

  @Override
  public List<TableName> tables() throws SQLException {
    return database.rows(Sql.of(TABLES)).stream()
        .map(row -> new TableName(row.text(0), row.text(1)))
        .toList();
  }

  /** The types come from a query, which also fails where a grant or a policy is in the way. */
  @Override
  public List<Column> columns(TableName table) throws SQLException {
    List<Row> rows = database.rows(Sql.of(COLUMNS, nameOf(table)));
    String list =
        rows.isEmpty()
            ? "*"
            : rows.stream().map(row -> Sql.quote(row.text(0))).collect(joining(", "));
    List<ResultColumn> described =
        database.describe(Sql.of("SELECT " + list + " FROM " + table.quoted() + " WHERE false"));
    return IntStream.range(0, rows.size())
        .mapToObj(i -> column(rows.get(i), described.get(i).type()))
        .toList();
  }

  @Override
  public List<Index> indexes(TableName table) throws SQLException {
    return database.rows(Sql.of(INDEXES, nameOf(table))).stream()
        .map(row -> new Index(texts(row, 0), Boolean.parseBoolean(row.text(1))))
        .toList();
  }

  @Override
  public List<ForeignKey> foreignKeys(List<TableName> children) throws SQLException {
    Set<TableName> asked = Set.copyOf(children);
    return database.rows(Sql.of(FOREIGN_KEYS)).stream()
        .map(PostgresDictionary::foreignKey)
        .filter(key -> asked.contains(key.child()))
        .toList();
  }

  @Override
  public Replication replication() throws SQLException {
    return PostgresReplication.of(database);
  }

  @Override
  public long estimatedRows(TableName table) throws SQLException {
    return Long.parseLong(database.text(Sql.of(ESTIMATE, nameOf(table), nameOf(table))));
  }

  @Override
  public Map<String, String> fingerprints(String schema, List<String> tables) throws SQLException {
    Sql sql = Sql.of(FINGERPRINTS, schema).and(Sql.in("relname", List.<Object>copyOf(tables)));
    return database.rows(sql).stream().collect(toMap(row -> row.text(0), row -> row.text(1)));
  }

  private static Column column(Row row, SqlType type) {
    return new Column(
            row.text(0),
            type,
            texts(row, 3),
            Set.of(),
            type.isVector() ? Integer.parseInt(row.text(4)) : 0)
        .with(Trait.AUTO_INCREMENT, type.isInteger() && Boolean.parseBoolean(row.text(1)))
        .with(Trait.MICROSECONDS, type.isClock() && Boolean.parseBoolean(row.text(2)))
        .stampedIfSoNamed();
  }

  @Override
  public Map<TableName, LastWrite> lastWrites(Set<TableName> tables) throws SQLException {
    Sql sql =
        Sql.of(WRITES)
            .and(
                Sql.in(
                    "relname", tables.stream().<Object>map(TableName::name).distinct().toList()));
    return database.rows(sql).stream()
        .collect(
            toMap(
                row -> new TableName(row.text(0), row.text(1)),
                row -> new LastWrite(row.text(2), false)));
  }

  private static ForeignKey foreignKey(Row row) {
    return new ForeignKey(
        new TableName(row.text(0), row.text(1)),
        texts(row, 2),
        new TableName(row.text(3), row.text(4)),
        texts(row, 5),
        action(row.text(6)),
        action(row.text(7)));
  }

  private static Action action(String code) {
    return switch (code) {
      case "c" -> Action.CASCADE;
      case "n", "d" -> Action.RESET;
      default -> Action.NONE;
    };
  }

  private static List<String> texts(Row row, int cell) {
    return PostgresText.elements(SqlType.STRING, requireNonNull(row.bytes(cell))).stream()
        .map(text -> new String(requireNonNull(text), UTF_8))
        .toList();
  }

  private static String nameOf(TableName table) {
    return PostgresSyntax.INSTANCE.spell(table.quoted());
  }
}

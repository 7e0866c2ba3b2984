package io.rowsync.documents.build;

import io.rowsync.database.Database;
import io.rowsync.database.KeyColumns;
import io.rowsync.database.Row;
import io.rowsync.database.Sql;
import io.rowsync.database.SqlErrors;
import io.rowsync.database.SqlType;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;

/** Asks for digests in plain SELECT statements. */
record SqlDigester(RootReader reader, HashPlan plan) implements Digester {
  private static final int RANGE_ROWS = 2000;
  private static final int SELECTS_AT_ONCE = 48;
  private static final int MOST_JOINED_ROWS = 400_000;

  /** Fails if the server does not take the SQL. */
  void probe() throws SQLException {
    for (HashPlan.Source source : plan.sources()) {
      database().rows(select(source.hash(), source, KeyFilter.NOTHING));
    }
  }

  @Override
  public String definition() {
    return plan.sources().toString();
  }

  @Override
  public boolean isInline() {
    return plan.inline() != null;
  }

  @Override
  public boolean hasIntegerKey() {
    return plan.key().size() == 1 && plan.key().columns().get(0).type() == SqlType.INTEGER;
  }

  @Override
  public int rangeRows() {
    return RANGE_ROWS;
  }

  @Override
  public int spansAtOnce() {
    return Math.max(1, SELECTS_AT_ONCE / plan.sources().size());
  }

  @Override
  public List<Digest> digests(List<Span> spans, boolean withHashes) throws SQLException {
    String ofMain = hasIntegerKey() ? "COUNT(*), SUM(" + plan.key().list() + ")" : "COUNT(*), 0";
    List<Sql> selects = new ArrayList<>();
    for (int span = 0; span < spans.size(); span++) {
      KeyFilter keys = reader.between(spans.get(span).after(), spans.get(span).through());
      for (int i = 0; i < (withHashes ? plan.sources().size() : 1); i++) {
        HashPlan.Source source = plan.sources().get(i);
        String sum = withHashes ? "SUM(" + source.hash() + ")" : "0";
        selects.add(select(span + ", " + (i == 0 ? ofMain : "0, 0") + ", " + sum, source, keys));
      }
    }
    List<Digest> digests = new ArrayList<>(Collections.nCopies(spans.size(), new Digest(0, 0, 0)));
    for (Row row : database().rows(Sql.join(" UNION ALL ", selects))) {
      int span = (int) number(row, 0);
      Digest before = digests.get(span);
      digests.set(
          span,
          new Digest(
              before.rows() + number(row, 1),
              before.keySum() + number(row, 2),
              before.hashSum() + (int) number(row, 3)));
    }
    return digests;
  }

  @Override
  public Listing list(Span span, int limit, boolean withHashes) throws SQLException {
    KeyColumns key = plan.key();
    KeyFilter inSpan = reader.between(span.after(), span.through());
    String inOrder = " ORDER BY " + key.list() + database().syntax().limit(0, limit);
    if (!withHashes) {
      Sql sql = select(key.list(), plan.sources().get(0), inSpan).plus(inOrder);
      return new Listing(Page.ofKeys(database().keys(sql, key), limit), Map.of());
    }
    Map<String, Integer> hashes = mainHashes(inSpan, inOrder);
    Page<String> page = Page.ofKeys(List.copyOf(hashes.keySet()), limit);
    addJoined(page.next() == null ? inSpan : reader.between(span.after(), page.next()), hashes);
    return new Listing(page, hashes);
  }

  @Override
  public Map<String, Integer> hashes(List<String> keys) throws SQLException {
    KeyFilter among = columns -> columns.among(keys);
    Map<String, Integer> hashes = mainHashes(among, "");
    addJoined(among, hashes);
    return hashes;
  }

  static int hashIn(Row row, int cell) {
    return (int) Long.parseLong(row.text(cell));
  }

  private Map<String, Integer> mainHashes(KeyFilter keys, String tail) throws SQLException {
    Map<String, Integer> hashes = new LinkedHashMap<>();
    read(plan.sources().get(0), keys, tail, hashes::put);
    return hashes;
  }

  private void addJoined(KeyFilter keys, Map<String, Integer> hashes) throws SQLException {
    for (HashPlan.Source source : plan.sources().subList(1, plan.sources().size())) {
      String limit = database().syntax().limit(0, MOST_JOINED_ROWS);
      try {
        if (read(
                source,
                keys,
                limit,
                (key, hash) -> hashes.computeIfPresent(key, (same, sum) -> sum + hash))
            == MOST_JOINED_ROWS) {
          throw new TooCostlyException("A batch has too many rows in " + source.from());
        }
      } catch (SQLException e) {
        throw SqlErrors.isTooSlow(e) ? new TooCostlyException(SqlErrors.describe(e)) : e;
      }
    }
  }

  /** Gives the number of rows. */
  private int read(
      HashPlan.Source source, KeyFilter keys, String tail, BiConsumer<String, Integer> onRow)
      throws SQLException {
    KeyColumns key = plan.key();
    AtomicInteger rows = new AtomicInteger();
    database().stream(
        select(key.list() + ", " + source.hash(), source, keys).plus(tail),
        columns -> {},
        row -> {
          rows.incrementAndGet();
          onRow.accept(key.read(row, 0), hashIn(row, key.size()));
        });
    return rows.get();
  }

  private Sql select(String columns, HashPlan.Source source, KeyFilter keys) {
    return Sql.of("SELECT " + columns + " FROM " + source.from() + " WHERE ")
        .plus(keys.and(reader.root().part()).on(plan.key()));
  }

  private Database database() {
    return reader.database();
  }

  /** The sum of no rows is NULL. */
  private static long number(Row row, int cell) {
    return row.bytes(cell) == null ? 0 : new BigDecimal(row.text(cell)).longValue();
  }
}

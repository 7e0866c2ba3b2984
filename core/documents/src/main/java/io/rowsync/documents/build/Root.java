package io.rowsync.documents.build;

import io.rowsync.database.KeyColumns;
import io.rowsync.database.ResultColumn;
import io.rowsync.database.SchemaChangedException;
import io.rowsync.database.Sql;
import io.rowsync.record.IndexSpec;
import java.util.List;
import java.util.function.Function;

/**
 * The main query of a document definition.
 *
 * @param keySource what follows FROM in a query for the keys alone
 * @param keyCell the first of the cells that hold the key
 * @param inServerZone whether the queries run in the server's time zone and not in UTC
 * @param part the keys to which every read is held
 * @param endsWithHash whether the last cell is the row's hash
 */
public record Root(
    Function<KeyFilter, Sql> select,
    KeyColumns key,
    String keySource,
    int keyCell,
    DocumentBuilder.Keys keys,
    Identity identity,
    Shape shape,
    boolean inServerZone,
    IndexSpec indexSpec,
    KeyFilter part,
    boolean endsWithHash) {
  public Root(
      Function<KeyFilter, Sql> select,
      KeyColumns key,
      String keySource,
      int keyCell,
      DocumentBuilder.Keys keys,
      Identity identity,
      Shape shape,
      boolean inServerZone,
      IndexSpec indexSpec) {
    this(
        select,
        key,
        keySource,
        keyCell,
        keys,
        identity,
        shape,
        inServerZone,
        indexSpec,
        KeyFilter.ALL,
        false);
  }

  /** The query for some keys. */
  public Sql select(KeyFilter keys) {
    return select.apply(keys.and(part));
  }

  Root within(KeyFilter other) {
    return new Root(
        select,
        key,
        keySource,
        keyCell,
        keys,
        identity,
        shape,
        inServerZone,
        indexSpec,
        other,
        endsWithHash);
  }

  Root hashedBy(Function<KeyFilter, Sql> withHash, List<ResultColumn> columns) {
    if (!columns.subList(0, columns.size() - 1).equals(shape.columns())) {
      throw new SchemaChangedException("The query's columns have changed");
    }
    Shape wider = new Shape(columns, shape.computed(), shape.fields(), shape.nested());
    return new Root(
        withHash,
        key,
        keySource,
        keyCell,
        keys,
        identity,
        wider,
        inServerZone,
        indexSpec,
        part,
        true);
  }
}

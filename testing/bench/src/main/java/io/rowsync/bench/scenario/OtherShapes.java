package io.rowsync.bench.scenario;

import io.rowsync.bench.data.Dataset;
import io.rowsync.bench.data.Shapes;
import io.rowsync.bench.data.Tables;
import io.rowsync.bench.rig.Load;
import io.rowsync.bench.rig.Pipeline;
import io.rowsync.bench.rig.Rig;
import io.rowsync.bench.rig.RowsyncPipelines;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongFunction;

/** First loads that Rowsync was not tuned to, each at one size and at ten times that size. */
final class OtherShapes {
  private static final int GROWTH = 10;
  private static final int MANY_TABLES = 200;

  /** The size is that of the large load. */
  private record Shape(String title, Pipeline pipeline, LongFunction<Dataset> ofSize, long size) {}

  private final Rig rig;
  private final Plan plan;

  OtherShapes(Rig rig, Plan plan) {
    this.rig = rig;
    this.plan = plan;
  }

  Table run() {
    var table =
        new Table(
            "Other shapes, with the generated mapping",
            "Shape",
            "Documents",
            "Documents/s, a tenth",
            "Documents/s, all",
            "Pipeline CPU, all / a tenth",
            "Pipeline / Elasticsearch",
            "Live heap, a tenth",
            "Live heap, all");
    for (Shape shape : shapes()) {
      if (shape.title().toLowerCase(Locale.ROOT).contains(plan.only().toLowerCase(Locale.ROOT))) {
        measure(shape, table);
      }
    }
    return table;
  }

  private List<Shape> shapes() {
    Pipeline rowsync = rig.rowsync().withOwnMapping();
    Map<String, String> dates = Map.of("format", "yyyy/MM/dd HH:mm");
    String formatted = "DATE_FORMAT(created_at, '%Y/%m/%d %H:%i') AS created_at";
    Map<String, String> words = Map.of("fields", "name", "separator", " ");
    String split = "REPLACE(name, ' ', ';') AS name";
    return List.of(
        new Shape("Integer key", rowsync, Tables::narrow, 200_000),
        new Shape("UUID key", rowsync, Shapes::uuidKey, 200_000),
        new Shape("Composite key", rowsync, Shapes::compositeKey, 200_000),
        new Shape("100 KB documents", rowsync, Shapes::largeDocuments, 3_000),
        new Shape("Three nested levels", rowsync, Shapes::nested, 40_000),
        new Shape(
            "FormatDates",
            rowsync,
            rows -> Shapes.transformed(rows, "FormatDates", dates, formatted),
            200_000),
        new Shape(
            "Split", rowsync, rows -> Shapes.transformed(rows, "Split", words, split), 200_000),
        new Shape("ParseJson", rowsync, Shapes::jsonText, 200_000),
        new Shape(
            "Upsert", rowsync.with(List.of("sink.write.method=upsert")), Tables::narrow, 200_000),
        new Shape(
            "Stock JsonConverter",
            RowsyncPipelines.withStockConverters(rowsync),
            Tables::narrow,
            200_000),
        new Shape(
            "Stock Debezium's snapshot", plan.debezium().withOwnMapping(), Tables::narrow, 200_000),
        new Shape(
            "Tables of 100 rows", rowsync, tables -> Tables.many((int) tables, 100), MANY_TABLES));
  }

  private void measure(Shape shape, Table table) {
    long size = Math.max(GROWTH, Math.round(shape.size() * plan.scale()));
    Dataset tenth = shape.ofSize().apply(size / GROWTH);
    Dataset all = shape.ofSize().apply(size);
    rig.servers().sql(all);
    rig.warmUp(shape.pipeline(), tenth);
    Load small = rig.load(shape.pipeline(), tenth);
    long smallHeap = rig.liveHeapBytes();
    Load large = rig.load(shape.pipeline(), all);
    table.row(
        shape.title(),
        Table.whole(large.documents()),
        Table.whole(small.rate()),
        Table.whole(large.rate()),
        Table.decimal(large.cpu().pipeline() / small.cpu().pipeline(), 1),
        Table.decimal(large.cpu().pipeline() / large.cpu().elasticsearch(), 2),
        (smallHeap >> 20) + " MB",
        (rig.liveHeapBytes() >> 20) + " MB");
  }
}

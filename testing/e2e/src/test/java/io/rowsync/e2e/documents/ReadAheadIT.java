package io.rowsync.e2e.documents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowsync.documents.build.Document;
import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.documents.build.Page;
import io.rowsync.documents.build.ReadAhead;
import io.rowsync.documents.build.RootReader;
import io.rowsync.documents.build.SqlDocumentBuilder;
import io.rowsync.stack.Engine;
import io.rowsync.time.Time;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A query that cannot be traced, walked in pages of two. */
@ParameterizedClass
@EnumSource(Engine.class)
class ReadAheadIT {
  private static final Map<String, String> RANKED =
      Map.of(
          "query", "SELECT id, note, ROW_NUMBER() OVER (ORDER BY id DESC) AS place FROM score",
          "nested", "same",
          "nested.same.query", "SELECT note FROM score WHERE id = :id");

  @Parameter Engine engine;
  @TempDir Path folder;
  private ShopPlanner shop;

  @BeforeEach
  void openShop() throws IOException {
    shop = new ShopPlanner(engine, engine);
    shop.admin.execute(
        """
        CREATE TABLE score (id INT PRIMARY KEY, note VARCHAR(9));
        INSERT INTO score VALUES (1,'a'),(2,'b'),(3,NULL),(4,''),(5,'é'),(6,'f'),(7,'g'),(8,'h')
        """);
  }

  @AfterEach
  void close() {
    shop.close();
  }

  @Test
  void givesTheSameDocumentsAsOneQueryAndLeavesNoFile() throws SQLException {
    assertThat(ShopPlanner.documents(readingAhead(RANKED)))
        .hasSize(8)
        .isEqualTo(ShopPlanner.documents(shop.plan(RANKED, 100).builder()));
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void runsNoQueryAfterTheSecondPageAndStartsTheNextWalkAfresh() throws SQLException {
    DocumentBuilder builder = readingAhead(RANKED);
    String after = builder.documentsAfter(builder.documentsAfter(null).next()).next();
    shop.admin.execute("UPDATE score SET note = 'new'");

    assertThat(rest(builder, after)).hasSize(4).noneMatch(json -> json.contains("new"));
    assertThat(rest(builder, null)).hasSize(8).allMatch(json -> json.contains("new"));
  }

  @Test
  void buildsByKeyFromTheDatabaseAndTellsThatItsNextPagesAreOlder() throws SQLException {
    DocumentBuilder builder = readingAhead(RANKED);
    String after = builder.documentsAfter(builder.documentsAfter(null).next()).next();
    shop.admin.execute("UPDATE score SET note = 'new'");

    Document built = builder.build(List.of("8")).documents().get(0);

    assertThat(new String(built.json(), UTF_8)).contains("new");
    assertThat(builder.hasReadAhead()).isTrue();
    assertThat(rest(builder, after)).hasSize(4);
    assertThat(builder.hasReadAhead()).isFalse();
  }

  @Test
  void givesAPageAgainWhenAskedTwice() throws SQLException {
    DocumentBuilder builder = readingAhead(RANKED);
    builder.documentsAfter(builder.documentsAfter(null).next());

    assertThat(builder.documentsAfter("2").items()).map(Document::id).containsExactly("3", "4");
  }

  @Test
  void refusesTwoRowsWithOneIdOnDifferentPages() throws SQLException {
    DocumentBuilder builder =
        readingAhead(Map.of("query", "SELECT id FROM score UNION ALL SELECT 4", "id", "id"));

    assertThatThrownBy(() -> rest(builder, null)).hasMessageContaining("two rows with the id 4");
  }

  @Test
  void goesOnPageByPageIfWhatItReadsKeepsBeingDiscarded() throws SQLException {
    DocumentBuilder builder = readingAhead(RANKED, 1);
    List<Integer> sizes = new ArrayList<>();
    String after = null;
    do {
      Page<Document> page = builder.documentsAfter(after);
      sizes.add(page.items().size());
      after = page.next();
      builder.release();
    } while (after != null);

    assertThat(sizes).containsExactly(2, 1, 1, 1, 2, 1);
    assertThat(builder.documentsAfter(builder.documentsAfter(null).next()).items()).hasSize(1);
  }

  @Test
  void goesOnPageByPageIfReadingAheadKeepsFailing() throws SQLException {
    DocumentBuilder builder =
        readingAhead(Map.of("query", "SELECT id FROM score UNION ALL SELECT 8", "id", "id"));
    String after = builder.documentsAfter(null).next();
    for (int attempt = 0; attempt < 3; attempt++) {
      assertThatThrownBy(() -> builder.documentsAfter(after)).hasMessageContaining("the id 8");
    }

    assertThat(builder.documentsAfter(after).items()).map(Document::id).containsExactly("3", "4");
  }

  @Test
  void splitsAPageWhoseNestedRowsDoNotFitInMemory() throws SQLException {
    DocumentBuilder builder =
        readingAhead(
            Map.of(
                "query", "SELECT id FROM score LIMIT 99",
                "nested", "wide",
                "nested.wide.query", "SELECT REPEAT('x', 2000000) AS x FROM score WHERE id = :id"),
            6);
    String after = builder.documentsAfter(builder.documentsAfter(null).next()).next();
    shop.admin.execute("DELETE FROM score");

    assertThat(rest(builder, after)).hasSize(3).allMatch(json -> json.length() > 2_000_000);
  }

  @Test
  void goesOnPageByPageIfTheFolderCannotBeWritten() throws Exception {
    folder = Files.createFile(folder.resolve("no-folder"));

    assertThat(rest(readingAhead(RANKED), null)).hasSize(8);
  }

  private DocumentBuilder readingAhead(Map<String, String> keys) throws SQLException {
    return readingAhead(keys, 2);
  }

  private DocumentBuilder readingAhead(Map<String, String> keys, int spooledPageRows)
      throws SQLException {
    var planned = (SqlDocumentBuilder) shop.plan(keys, 100).builder();
    var reader = new RootReader(shop.database, planned.root(), null);
    return new SqlDocumentBuilder(
        reader, 2, new ReadAhead(reader, folder, spooledPageRows, new EvenTime()));
  }

  private static List<String> rest(DocumentBuilder builder, String key) throws SQLException {
    List<String> documents = new ArrayList<>();
    String after = key;
    do {
      Page<Document> page = builder.documentsAfter(after);
      page.items().forEach(document -> documents.add(new String(document.json(), UTF_8)));
      after = page.next();
    } while (after != null);
    return documents;
  }

  /** By this clock every query takes equally long, as when each computes the whole result. */
  static final class EvenTime implements Time {
    private long nanos;

    @Override
    public long nanos() {
      return ++nanos;
    }

    @Override
    public Instant now() {
      return Instant.EPOCH;
    }
  }
}

package io.rowsync.documents.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.Optional;
import org.apache.kafka.connect.data.Schema;
import org.junit.jupiter.api.Test;

class JsonShapesTest {
  @Test
  void aTypeThatMayBeACompositeHasNoKnownShape() throws SQLException {
    assertThat(shape("SELECT json_agg(id) FROM place")).isPresent();
    assertThat(shape("SELECT json_agg(address) FROM place")).isEmpty();
  }

  private static Optional<Schema> shape(String sql) throws SQLException {
    Analysed query = Analysed.of(sql);
    return JsonShapes.of(
        query.scope().select().getSelectItem(0).getExpression(), query.scope(), query.graph());
  }
}

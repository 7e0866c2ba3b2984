package io.rowsync.cli.files;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowsync.cli.plan.Outline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NestedPrefixesTest {
  @TempDir Path folder;

  @Test
  void theSecondToComeIsRefusedInEitherOrder() throws IOException {
    ConnectorFiles shop = pipeline("shop");
    ConnectorFiles europe = pipeline("shop.eu");
    ConnectorFiles other = pipeline("shop-eu");

    assertThatThrownBy(() -> add(shop, europe))
        .hasMessageContainingAll("shop-sink", "shop.eu-source");
    assertThatThrownBy(() -> add(europe, shop))
        .hasMessageContainingAll("shop-sink", "shop.eu-source");
    assertThatCode(() -> add(other, shop)).doesNotThrowAnyException();
    assertThatCode(() -> add(shop, shop)).doesNotThrowAnyException();
  }

  private static void add(ConnectorFiles files, ConnectorFiles present) {
    NestedPrefixes.refuse(
        files, present.all().stream().map(one -> Outline.of(one.raw(), Map.of())).toList());
  }

  private ConnectorFiles pipeline(String name) throws IOException {
    String yaml =
        """
        name: %s
        source:
          connection.url: jdbc:mysql://mysql/shop
          connection.user: rowsync
          table.include.list: item
        sink:
          connection.url: http://elasticsearch:9200
        """;
    return ConnectorFiles.read(
        List.of(Files.writeString(folder.resolve(name + ".yaml"), yaml.formatted(name))));
  }
}

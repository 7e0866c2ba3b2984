package io.rowsync.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import javax.management.ObjectName;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PluginHelpersTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "at jdbc:mysql://h:3306/db?user=a@b&password=s3;cret&x=1 now|at jdbc:mysql://h:3306/db?user=a@b&password=[hidden]&x=1 now",
        "jdbc:mysql://root:p@ss/w@h/db|jdbc:mysql://root:[hidden]@h/db",
        "https://elastic:12345@h:9200|https://elastic:[hidden]@h:9200",
        "jdbc:mysql://h/?trustStorePASSWORD=x&password2=y|jdbc:mysql://h/?trustStorePASSWORD=[hidden]&password2=[hidden]",
        "http://h:9200 refused user@example.org|http://h:9200 refused user@example.org"
      })
  void redactsPasswords(String text, String expected) {
    assertThat(Secrets.redact(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"itme, item", "ITEM, item", "updatedat, updated_at", "customer,"})
  void suggestsOnlyACloseName(String wrong, String meant) {
    assertThat(Nearest.hint(wrong, List.of("brand", "item", "updated_at")))
        .isEqualTo(meant == null ? "" : " Did you mean '" + meant + "'?");
  }

  @Test
  void rejectsMisspeltKeysButNotConnectsOrStrangers() {
    var definition =
        new ConfigDef()
            .define("topic", ConfigDef.Type.STRING, "", ConfigDef.Importance.LOW, "")
            .define("batch.size", ConfigDef.Type.INT, 1, ConfigDef.Importance.LOW, "");
    var validation =
        new Validation(
            definition,
            Map.of("topics", "", "Batch_Size", "", "batch.sizes", "", "owner", "", "topic ", ""));
    assertThat(validation.hasErrors()).isFalse();

    validation.rejectMisspeltKeys("batch.sizes"::equals);

    assertThat(validation.result().configValues())
        .filteredOn(value -> !value.errorMessages().isEmpty())
        .extracting(ConfigValue::name)
        .containsExactlyInAnyOrder("Batch_Size", "topic ");
  }

  @Test
  void closingOldMetricsLeavesTheNewOnes() throws Exception {
    var server = ManagementFactory.getPlatformMBeanServer();
    var name = new ObjectName("io.rowsync:type=test,connector=\"a:b\"");
    var old = new JmxMetrics("test", Map.of("connector", "a:b"));
    try (var current = new JmxMetrics("test", Map.of("connector", "a:b"))) {
      current.gauge("n", "", () -> 7);
      old.close();

      assertThat(server.getAttribute(name, "n")).isEqualTo(7L);
    }
    assertThat(server.isRegistered(name)).isFalse();
  }

  @Test
  void theVersionComesFromTheBuild() {
    assertThat(Version.get()).matches("\\d+\\.\\d+\\.\\d+.*");
  }
}

package io.rowsync.cli.export;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.cli.terminal.ExitCodes;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.cli.terminal.ProgressBar;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.TransientFault;
import io.rowsync.elasticsearch.search.Columns;
import io.rowsync.elasticsearch.search.Hit;
import io.rowsync.elasticsearch.search.IndexScan;
import io.rowsync.elasticsearch.search.Search;
import io.rowsync.elasticsearch.search.SearchBodies;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.connect.errors.ConnectException;

/** One run of the command. */
final class Export {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int DAY_SECONDS = 86_400;

  /** As if SIGPIPE had ended the command. */
  private static final int READER_LEFT = 141;

  private final ExportCommand command;
  private final Columns columns;
  private final List<Search> searches;
  private final IndexScan.Options paging;
  private long written;

  Export(ExportCommand command) {
    this.command = command;
    if (command.index.isBlank()) {
      throw Failure.badInput("--index is empty.");
    }
    paging =
        new IndexScan.Options(
            within("--page-size", command.pageSize, 10_000),
            within("--slices", command.slices, 64),
            Duration.ofSeconds(within("--keep-alive", command.keepAlive, DAY_SECONDS)),
            Duration.ofSeconds(within("--timeout", command.cluster.timeout, DAY_SECONDS)));
    try {
      columns = new Columns(command.columns);
      searches = bodies().stream().map(this::search).toList();
    } catch (IllegalArgumentException e) {
      throw Failure.badInput(String.valueOf(e.getMessage()));
    }
  }

  private static int within(String option, int value, int most) {
    if (value < 1 || value > most) {
      throw Failure.badInput(option + " must be from 1 to " + most + ".");
    }
    return value;
  }

  private List<ObjectNode> bodies() {
    List<String> texts = new ArrayList<>(command.searches);
    for (Path file : command.searchFiles) {
      try {
        texts.add(Files.readString(file));
      } catch (IOException e) {
        throw Failure.badInput("Cannot read " + file + " as UTF-8 text", e);
      }
    }
    return (texts.isEmpty() ? List.of("{}") : texts)
        .stream().flatMap(text -> SearchBodies.parse(text).stream()).toList();
  }

  private Search search(ObjectNode body) {
    if (body.has("sort") && command.slices > 1) {
      throw Failure.badInput("Slices arrive in no order. Leave out --slices or the search's sort.");
    }
    return columns.neededOf(Search.of(command.index, body).withType(command.searchType));
  }

  int run() throws InterruptedException {
    // System.out would hide a full disk.
    try (Cluster cluster = Connection.open(command.cluster, command.slices);
        var out =
            new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), BUFFER_BYTES)) {
      Output output = output(cluster, out);
      boolean takesVectors = IndexScan.takesVectors(cluster, command.index, paging.retryTimeout());
      for (Search search : searches) {
        export(cluster, takesVectors ? search.withVectors() : search, output);
      }
      out.flush();
      if (written > 0) {
        output
            .emptyColumns()
            .forEach(name -> System.err.println("No document has '" + name + "'."));
      }
    } catch (ConnectException | TransientFault e) {
      String partial = written == 0 ? "" : " The output is incomplete, with " + count() + ".";
      throw Failure.of(Connection.inOptions(Failure.describe(e)) + partial);
    } catch (IOException e) {
      if ("Broken pipe".equals(e.getMessage())) {
        return READER_LEFT;
      }
      throw Failure.of("Cannot write the output", e);
    }
    System.err.println("Exported " + count() + ".");
    return ExitCodes.OK;
  }

  private Output output(Cluster cluster, OutputStream out) throws IOException {
    return switch (command.format) {
      case JSONL -> new JsonLines(columns, out);
      case CSV -> new Csv(columns, MappedFields.expand(columns, cluster, command.index), out);
    };
  }

  private void export(Cluster cluster, Search search, Output output)
      throws InterruptedException, IOException {
    long before = written;
    try (var progress = new ProgressBar("Exporting");
        var scan = new IndexScan(cluster, search, paging)) {
      progress.update(0, 0);
      for (List<Hit> page = scan.next(); !page.isEmpty(); page = scan.next()) {
        for (Hit hit : page) {
          output.write(hit);
          written++;
        }
        progress.update(written - before, scan.total().orElse(0));
      }
    }
  }

  private String count() {
    return String.format(Locale.ROOT, "%,d document%s", written, written == 1 ? "" : "s");
  }
}

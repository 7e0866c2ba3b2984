package io.rowsync.cli.explain;

import io.rowsync.cli.connect.ConnectOptions;
import io.rowsync.cli.files.ConnectorFiles;
import io.rowsync.cli.files.Kind;
import io.rowsync.cli.flow.Flows;
import io.rowsync.cli.terminal.ExitCodes;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.cli.verify.Finding;
import io.rowsync.cli.verify.IdLookup;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code rowsync explain}. */
@Command(
    name = "explain",
    customSynopsis = "rowsync explain [OPTIONS] FILE... DOCUMENT ID",
    description = {
      "Tells why a document is stale, missing or still there.",
      "Shows the row's document, the indexed one and the values that differ. Exits with 1 if the"
          + " index is wrong."
    },
    footer = "%nExample: rowsync explain shop.yaml item 42")
public final class ExplainCommand implements Callable<Integer> {
  /** One list, since picocli cannot take the last arguments off a list of files. */
  @Parameters(
      paramLabel = "FILE... DOCUMENT ID",
      hideParamSyntax = true,
      description =
          "Pipeline files, connector files or folders; a table's or document's name; the _id.")
  List<String> arguments = List.of();

  @Mixin ConnectOptions connect = new ConnectOptions();

  @Override
  public Integer call() throws InterruptedException {
    int fileCount = arguments.size() - 2;
    if (fileCount < 1 || arguments.get(fileCount + 1).isEmpty()) {
      throw Failure.badInput(
          "Give a file, a table or document, and an id, as in: rowsync explain shop.yaml item 42");
    }
    ConnectorFiles files =
        ConnectorFiles.read(arguments.subList(0, fileCount).stream().map(Path::of).toList());
    files.require(Kind.SINK);
    try (Flows flows = new Flows(files)) {
      List<Finding> findings =
          IdLookup.find(flows, arguments.get(fileCount), arguments.get(fileCount + 1));
      if (findings.isEmpty()) {
        throw Failure.badInput("The transforms drop every record, so there is nothing to compare.");
      }
      boolean isRight = true;
      for (Finding finding : findings) {
        Explanation explanation = new Explanation(finding);
        System.out.print(explanation.sides());
        if (!explanation.isRight()) {
          isRight = false;
          System.out.print(Explanation.why(new Causes(finding, files, connect).find()));
        }
      }
      return isRight ? ExitCodes.OK : ExitCodes.FOUND_PROBLEMS;
    }
  }
}

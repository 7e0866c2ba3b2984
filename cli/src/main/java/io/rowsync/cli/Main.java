package io.rowsync.cli;

import io.rowsync.stack.StackException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The entry point, which only picks a command. */
@Command(
    name = "rowsync",
    description = "Keeps Elasticsearch equal to what a SQL query on MySQL returns.",
    subcommands = DemoCommand.class,
    // The launcher script sends this command to its own module.
    footer = "  bench  Measures speed and cost on this machine.")
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private static volatile boolean stopping;

  private Main() {}

  public static void main(String[] args) {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stopping = true));
    System.exit(
        new CommandLine(new Main())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler(Main::report)
            .execute(args));
  }

  private static int report(Exception failure, CommandLine command, ParseResult unused)
      throws Exception {
    if (!(failure instanceof StackException)) {
      throw failure;
    }
    // Ctrl-C ends the servers too, which is no failure to report.
    if (!stopping) {
      command.getErr().println("rowsync: " + failure.getMessage());
    }
    return ExitCode.SOFTWARE;
  }
}

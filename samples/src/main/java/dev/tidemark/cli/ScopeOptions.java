package dev.tidemark.cli;

import dev.tidemark.api.Filter;
import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The options that choose tables, rows and columns. */
final class ScopeOptions {
  @Option(
      names = {"-t", "--table"},
      paramLabel = "NAME",
      order = 1,
      description =
          "A table, in any letter case, with or without its schema. Repeat it for more. Default: every table.")
  List<String> tables = new ArrayList<>();

  @Option(
      names = "--scope",
      paramLabel = "NAME",
      order = 2,
      description =
          "The name under which the databases remember this set of tables. Default: ${DEFAULT-VALUE}.")
  String name = "default";

  @Option(
      names = "--where",
      paramLabel = "TABLE.COLUMN=VALUE",
      order = 3,
      description =
          "Give the member only the rows with this value. Under 'serve', :NAME stands for each caller's own value.")
  List<String> conditions = new ArrayList<>();

  @Option(
      names = "--follow",
      paramLabel = "TABLE=PARENT",
      order = 4,
      description = "Give the member only the rows whose parent it gets.")
  List<String> follows = new ArrayList<>();

  @Option(
      names = "--exclude",
      paramLabel = "TABLE.COLUMN",
      order = 5,
      description = "Leave a column out.")
  List<String> exclusions = new ArrayList<>();

  Scope scope() {
    Scope.Builder scope = Scope.builder(name).tables(tables.toArray(String[]::new));
    for (String condition : conditions) {
      Matcher parts = split(condition, "([^=]+)\\.([^.=]+)=(.*)", "TABLE.COLUMN=VALUE");
      String value = parts.group(3);
      Filter filter =
          Filter.column(parts.group(2))
              .equalTo(value.startsWith(":") ? new Filter.Parameter(value.substring(1)) : value);
      scope.table(parts.group(1), table -> table.where(filter));
    }
    for (String link : follows) {
      Matcher parts = split(link, "([^=]+)=(.+)", "TABLE=PARENT");
      scope.table(parts.group(1), table -> table.follows(parts.group(2)));
    }
    for (String column : exclusions) {
      Matcher parts = split(column, "(.+)\\.([^.]+)", "TABLE.COLUMN");
      scope.table(parts.group(1), table -> table.excludeColumns(parts.group(2)));
    }
    return (tables.isEmpty() ? scope.allTables() : scope).build();
  }

  private static Matcher split(String argument, String regex, String form) {
    Matcher parts = Pattern.compile(regex).matcher(argument);
    InvalidSettingException.check(parts.matches(), "'" + argument + "' is not " + form + ".");
    return parts;
  }
}

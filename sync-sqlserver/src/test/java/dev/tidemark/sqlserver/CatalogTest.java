package dev.tidemark.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.api.schema.Generation;
import dev.tidemark.api.schema.Index;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.Catalog;
import dev.tidemark.testkit.sqlserver.SqlServerDatabases;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What the dialect makes of a database's catalog. */
class CatalogTest extends DialectFixture {
  static final String TEMPORAL_TABLE =
      """
      create table t (id int primary key, v int,
        since datetime2 generated always as row start, till datetime2 generated always as row end,
        period for system_time (since, till)) with (system_versioning = on)\
      """;

  @Test
  void tablesAreDescribedWithTheirExactNames() {
    database.execute(
        "create schema [My Sales]",
        "create type Code from varchar(7) not null",
        "create table [My Sales].[Order.Lines] ([Id] int identity(5, 2), [Code] Code, primary key ([Code], [Id]))",
        """
        create table Kid (Id int primary key, Code Code, LineId int default 3, Twice as Id * 2, Odd sql_variant,
          constraint fk foreign key (Code, LineId) references [My Sales].[Order.Lines] (Code, Id) on delete cascade)\
        """,
        "create unique index by_line on Kid (LineId desc, Code) include (Id)");
    TableName lines = new TableName("My Sales", "Order.Lines");

    TableSchema parent = database.jdbc(DIALECT::readCatalog).tables().get(lines).schema();
    TableSchema kid = described("Kid").schema();

    assertThat(parent.primaryKey()).containsExactly("Code", "Id");
    assertThat(DIALECT.ddl().columnDefinition(parent, parent.column("Id")))
        .isEqualTo("\"Id\" int identity(5, 2) not null");
    assertThat(kid.column("Code").type().declaration()).startsWith("varchar(7) collate ");
    assertThat(kid.column("LineId").expression().constant()).isEqualTo(3L);
    assertThat(kid.column("Twice").generation()).isEqualTo(Generation.COMPUTED);
    assertThat(kid.column("Odd").kind()).isEqualTo(ValueKind.UNSUPPORTED);
    assertThat(kid.foreignKeys())
        .containsExactly(
            new ForeignKey(
                "fk",
                List.of("Code", "LineId"),
                lines,
                List.of("Code", "Id"),
                ForeignKey.Action.CASCADE,
                ForeignKey.Action.NO_ACTION));
    assertThat(kid.indexes())
        .singleElement()
        .extracting(Index::columns, Index::kind, Index::descending)
        .containsExactly(List.of("LineId", "Code"), Index.Kind.UNIQUE_INDEX, Set.of("LineId"));
  }

  @Test
  void theStampFollowsDefinitionsAndNotRows() {
    database.execute("create table t (id int primary key, v varchar(5))");
    Object stamp = database.jdbc(DIALECT::catalogStamp);
    database.execute("insert into t values (1, 'a')");
    assertThat(database.jdbc(DIALECT::catalogStamp)).isEqualTo(stamp);

    for (String change :
        List.of(
            "alter table t add w int",
            "alter table t alter column v varchar(9)",
            "exec sp_rename 't.w', 'x', 'COLUMN'",
            "create unique index i on t (v)",
            "alter table t add foreign key (x) references t (id)",
            "create trigger own on t after insert as set nocount on")) {
      database.execute(change);
      Object next = database.jdbc(DIALECT::catalogStamp);
      assertThat(next).as(change).isNotEqualTo(stamp);
      stamp = next;
    }
    assertThat(described("t").hasHostTriggers()).isTrue();
  }

  @Test
  void anIndexRebuildChangesNothing() {
    SqlServerDatabases.assumeRealServer("has no ALTER INDEX");
    database.execute("create table t (id int primary key, v int unique)");
    track("t", List.of(), Set.of());
    Catalog before = database.jdbc(DIALECT::readCatalog);

    database.execute("alter index all on t rebuild", "alter index all on t reorganize");

    assertThat(database.jdbc(DIALECT::readCatalog)).isEqualTo(before);
  }

  @Test
  void aTemporalTableShowsWithoutItsPeriodAndHistory() {
    SqlServerDatabases.assumeRealServer("has no temporal tables");
    database.execute(TEMPORAL_TABLE);

    assertThat(database.jdbc(DIALECT::readCatalog).tables()).containsOnlyKeys(TableName.of("t"));
    assertThat(described("t").schema().columnNames()).containsExactly("id", "v");
  }

  @Test
  void aDatabaseWithoutSnapshotsIsToldWhatToRun() {
    List<String> none = database.jdbc(connection -> DIALECT.problems(connection, List.of()));
    assertThat(none).isEmpty();
    SqlServerDatabases.assumeRealServer("always allows snapshots");
    database.execute("alter database current set allow_snapshot_isolation off");

    List<String> problems = database.jdbc(connection -> DIALECT.problems(connection, List.of()));

    assertThat(problems).singleElement().asString().contains("SET ALLOW_SNAPSHOT_ISOLATION ON");
  }
}

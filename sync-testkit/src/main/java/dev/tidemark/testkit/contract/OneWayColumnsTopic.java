package dev.tidemark.testkit.contract;

import static dev.tidemark.testkit.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.testkit.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Columns that join a table while it has only been downloaded, or only uploaded. */
abstract class OneWayColumnsTopic extends Topic {
  private static final String ADD_NOTE = "ALTER TABLE item ADD note {text(20)}";
  private static final String NOTES = "SELECT note FROM item ORDER BY id";

  @Test
  void columnThatADownloadHasFetchedIsEditedAsUsual() {
    start(ITEM);
    insertItems(member, 1, 4);
    sync();
    hub.execute(ADD_NOTE, "UPDATE item SET note = 'old'");
    pair().withDirection(SyncDirection.DOWNLOAD).synchronize(ALL);
    member.execute(
        "UPDATE item SET note = 'member' WHERE id = 1", "UPDATE item SET note = NULL WHERE id = 2");
    hub.execute(
        "UPDATE item SET note = 'hub' WHERE id = 3", "UPDATE item SET note = NULL WHERE id = 4");

    assertThat(sync().conflictCount()).isZero();

    assertThat(hub.column(NOTES)).containsExactly("member", null, "hub", null);
    assertConverged("item");
  }

  @Test
  void everyUploaderBringsItsValuesOnceTheHubHasTheColumn() {
    Scope up = Scope.builder("up").table("item", t -> t.direction(SyncDirection.UPLOAD)).build();
    List<TestDatabase> uploaders = List.of(member, newMember());
    hub.execute(ITEM);
    for (TestDatabase each : uploaders) {
      each.execute(ITEM, ADD_NOTE);
      each.update("INSERT INTO item VALUES (?, 'v', 'filled')", uploaders.indexOf(each));
      between(each, hub).withAddingColumns(false).synchronize(up);
    }
    hub.execute(ADD_NOTE);

    uploaders.forEach(each -> between(each, hub).synchronize(up));

    assertThat(hub.column(NOTES)).containsExactly("filled", "filled");
    assertIdle(pair(), up);
  }

  @Test
  void columnThatOnlyAnUploadHasLeftOutIsSettledWhenItIsBack() {
    start(ITEM, ADD_NOTE, "INSERT INTO item VALUES (1, 'a', NULL)");
    Scope narrow = Scope.builder("all").table("item", t -> t.excludeColumns("note")).build();
    member.execute("UPDATE item SET v = 'edited', note = 'member'");
    pair().synchronize(narrow);

    sync();

    assertThat(hub.rows("SELECT v, note FROM item")).containsExactly(row("edited", "member"));
    assertConverged("item");
  }

  @Test
  void columnThatOnePeerHasBroughtReachesAnother() {
    TestDatabase other = newMember();
    start(ITEM, "INSERT INTO item VALUES (1, 'a')");
    other.execute("ALTER TABLE item ADD note {text(20)}", "UPDATE item SET note = 'other'");
    between(member, other).synchronize(ALL);

    syncStar();

    assertThat(hub.column(NOTES)).containsExactly("other");
    assertConverged("item");
  }
}

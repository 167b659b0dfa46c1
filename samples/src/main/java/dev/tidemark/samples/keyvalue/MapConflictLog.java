package dev.tidemark.samples.keyvalue;

import dev.tidemark.api.ConflictLog;
import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.LoggedConflict;
import java.util.List;

/** The writes that lost a conflict which the map settled. */
record MapConflictLog(MapReplica replica) implements ConflictLog {
  @Override
  public long count() {
    return replica.with(contents -> contents.losers.size());
  }

  @Override
  public List<LoggedConflict> list(long afterId, int limit) {
    return replica.with(contents ->
        contents.losers.stream().filter(lost -> lost.id() > afterId).limit(limit).toList());
  }

  @Override
  public void reinstate(long id) {
    replica.change(contents -> {
      LoggedConflict lost =
          contents.losers.stream()
              .filter(each -> each.id() == id)
              .findAny()
              .orElseThrow(() -> new InvalidSettingException("There is no conflict " + id + "."));
      contents.write(SettingTable.text(lost.key().get("name")), SettingTable.valueOf(lost.loser()));
      contents.losers.remove(lost);
    });
  }

  @Override
  public void clear(long id) {
    replica.change(contents -> contents.losers.removeIf(lost -> lost.id() == id));
  }

  @Override
  public void clear() {
    replica.change(contents -> contents.losers.clear());
  }
}

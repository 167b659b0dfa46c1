package dev.tidemark.cli;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.http.Caller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Reads the JSON file that gives each caller its token. Its errors never quote a token. */
final class CallersFile {
  private static final String FORM =
      "{\"north\": {\"token\": \"...\", \"parameters\": {\"rep\": 7}}}";

  private CallersFile() {}

  /** Returns the callers by their tokens. */
  static Map<String, Caller> read(Path file) {
    Map<String, Caller> callers = new HashMap<>();
    try {
      for (Map.Entry<String, JsonElement> entry :
          JsonParser.parseString(Files.readString(file)).getAsJsonObject().entrySet()) {
        String name = entry.getKey();
        JsonObject fields = entry.getValue().getAsJsonObject();
        InvalidSettingException.check(
            fields.has("token") && Set.of("token", "parameters").containsAll(fields.keySet()),
            "Caller " + name + " needs a token, and may have parameters besides: " + FORM);
        InvalidSettingException.check(
            callers.put(fields.get("token").getAsString(), caller(name, fields)) == null,
            "Caller " + name + " has the token of another. Give each its own.");
      }
    } catch (IOException e) {
      throw new InvalidSettingException("Could not read the callers: " + e);
    } catch (JsonParseException | IllegalStateException | UnsupportedOperationException e) {
      throw new InvalidSettingException(file + " is not JSON of the form " + FORM);
    }
    InvalidSettingException.check(!callers.isEmpty(), file + " names no caller.");
    return callers;
  }

  private static Caller caller(String name, JsonObject fields) {
    Caller caller = Caller.named(name);
    if (fields.has("parameters")) {
      for (Map.Entry<String, JsonElement> each :
          fields.get("parameters").getAsJsonObject().entrySet()) {
        JsonElement value = each.getValue();
        caller =
            caller.withParameter(
                each.getKey(),
                value.isJsonArray()
                    ? value.getAsJsonArray().asList().stream()
                        .map(JsonElement::getAsString)
                        .toList()
                    : value.getAsString());
      }
    }
    return caller;
  }
}

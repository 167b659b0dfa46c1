package dev.tidemark.testkit.sqlserver;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The statements that have defined a database, from which a copy is made. Babelfish has no BACKUP,
 * and a real server would keep the files of one where a test cannot delete them.
 */
final class Definitions {
  private static final Pattern DEFINES =
      Pattern.compile(
          "(?i)\\s*(create|alter|drop|exec sp_rename|if schema_id|declare @drop)\\b(?! table (if exists )?#)");

  private final List<String> statements = new CopyOnWriteArrayList<>();

  List<String> statements() {
    return statements;
  }

  /** Returns a data source that notes the definitions which succeed on its connections. */
  DataSource watch(DataSource connections) {
    return watch(DataSource.class, connections);
  }

  private <T> T watch(Class<T> type, Object target) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          try {
            return after(method, arguments, method.invoke(target, arguments));
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return type.cast(
        Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {type}, handler));
  }

  private @Nullable Object after(
      Method method, Object @Nullable [] arguments, @Nullable Object result) {
    if (method.getName().startsWith("execute")
        && arguments != null
        && arguments[0] instanceof String sql
        && DEFINES.matcher(sql).lookingAt()) {
      statements.add(sql);
    }
    Class<?> type = method.getReturnType();
    return result != null && (type == Connection.class || type == Statement.class)
        ? watch(type, result)
        : result;
  }
}

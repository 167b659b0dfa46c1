package dev.tidemark.project;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;

/**
 * A block of Java in the manual: statements, declarations, or calls on a scope's builder.
 *
 * @param page the page's file name
 * @param line the line of the block's opening fence
 * @param code the text between the fences
 */
record Example(String page, long line, String code) {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```java\n(.*?)^ *```");
  private static final Pattern IMPORT = Pattern.compile("(?m)^import .*;");
  private static final Pattern DECLARATION =
      Pattern.compile("(?m)\\A(\\s*//.*$)*\\s*(@|(public|private|static|class|record|void) )");

  static List<Example> in(Path page) {
    String text = Checkout.read(page);
    return BLOCK
        .matcher(text)
        .results()
        .map(block ->
            new Example(
                page.getFileName().toString(),
                text.substring(0, block.start(1)).lines().count(),
                block.group(1)))
        .toList();
  }

  /** Returns a class in which the code has the line numbers that it has on its page. */
  JavaFileObject asClass(String imports) {
    String body = IMPORT.matcher(code).replaceAll("").replaceAll("(?<=\\s)\\.\\.\\.(?=\\s)", "");
    String members;
    if (DECLARATION.matcher(body).find()) {
      members = body.replaceAll("(?m)^(?=(public |final |abstract )*class )", "static ");
    } else if (body.strip().startsWith(".")) {
      members = "Scope.Builder builder = Scope.builder(\"example\")" + body + ";";
    } else {
      members = "void run() throws Exception {" + body + "}";
    }
    String source =
        "package dev.tidemark.project; %s %s abstract class %s extends Givens {%s%s}"
            .formatted(
                String.join("", Checkout.find("(" + IMPORT.pattern() + ")", code)),
                imports,
                "Example_" + page.replaceAll("\\W", "_") + line,
                "\n".repeat((int) line),
                members);
    return new SimpleJavaFileObject(URI.create("page:/" + page), JavaFileObject.Kind.SOURCE) {
      @Override
      public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return source;
      }
    };
  }

  boolean isExcerptOf(String source) {
    return source.replaceAll("\\s+", "").contains(code.replaceAll("\\s+", ""));
  }
}

package dev.tidemark.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Spring Boot 4 replaces our jOOQ with a newer one, which is not binary compatible. That one needs
 * Java 21, so its class files are read here rather than loaded.
 */
class NewerJooqTest {
  private static final Path JAR = Path.of("target/newer/jooq.jar");

  @Test
  void everyMethodAndFieldThatWeUseIsStillThere() throws IOException {
    assumeTrue(Files.exists(JAR), "Maven copies the newer jOOQ to " + JAR);
    Set<Use> uses = new HashSet<>();
    for (Checkout.Source source : Checkout.publishedSources()) {
      if (!source.simpleName().endsWith("-info")) {
        collect(source.className().replace('.', '/'), uses);
      }
    }
    uses.removeIf(use -> !use.owner().startsWith("org/jooq/"));
    assertThat(uses).hasSizeGreaterThan(20);

    try (ZipFile jar = new ZipFile(JAR.toFile())) {
      for (Use use : uses) {
        assertThat(declares(jar, use.owner(), use)).as("%s in the newer jOOQ", use).isTrue();
      }
    }
  }

  private static void collect(String className, Set<Use> uses) throws IOException {
    ClassNode type = read(ClassLoader.getSystemResourceAsStream(className + ".class"));
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode step : method.instructions) {
        if (step instanceof MethodInsnNode call) {
          uses.add(new Use(call.owner, call.name, call.desc));
        } else if (step instanceof FieldInsnNode field) {
          uses.add(new Use(field.owner, field.name, field.desc));
        } else if (step instanceof InvokeDynamicInsnNode lambda) {
          for (Object argument : lambda.bsmArgs) {
            if (argument instanceof Handle target) {
              uses.add(new Use(target.getOwner(), target.getName(), target.getDesc()));
            }
          }
        }
      }
    }
    if (type.nestMembers != null) {
      for (String nested : type.nestMembers) {
        collect(nested, uses);
      }
    }
  }

  private static boolean declares(ZipFile jar, String className, Use use) throws IOException {
    String file = className + ".class";
    ZipEntry entry = jar.getEntry(file);
    if (entry == null && !className.startsWith("java/")) {
      return false;
    }
    ClassNode type =
        read(
            entry == null
                ? ClassLoader.getSystemResourceAsStream(file)
                : jar.getInputStream(entry));
    boolean found =
        type.methods.stream().anyMatch(method -> use.is(method.name, method.desc))
            || type.fields.stream().anyMatch(field -> use.is(field.name, field.desc));
    for (String parent : type.interfaces) {
      found = found || declares(jar, parent, use);
    }
    return found || (type.superName != null && declares(jar, type.superName, use));
  }

  private static ClassNode read(InputStream file) throws IOException {
    try (file) {
      ClassNode type = new ClassNode();
      new ClassReader(file).accept(type, ClassReader.SKIP_DEBUG);
      return type;
    }
  }

  private record Use(String owner, String name, String descriptor) {
    boolean is(String otherName, String otherDescriptor) {
      return name.equals(otherName) && descriptor.equals(otherDescriptor);
    }
  }
}

package org.ladle.checks;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** Classes as they are compiled, read without loading them. */
final class ClassPath {
  private final Map<String, Optional<ClassNode>> classes = new HashMap<>();
  private final ClassLoader resources;

  /** These classes, then what the loader finds. */
  ClassPath(List<ClassNode> given, ClassLoader resources) {
    given.forEach(type -> classes.put(type.name, Optional.of(type)));
    this.resources = resources;
  }

  static List<ClassNode> read(List<Path> folders) {
    List<ClassNode> all = new ArrayList<>();
    for (Path folder : folders) {
      for (Path file : Project.files(folder, ".class")) {
        try (InputStream in = Files.newInputStream(file)) {
          all.add(parse(in));
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }
    return all;
  }

  Optional<ClassNode> find(String name) {
    return classes.computeIfAbsent(
        name,
        any -> {
          try (InputStream in = resources.getResourceAsStream(name + ".class")) {
            return in == null ? Optional.empty() : Optional.of(parse(in));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  /** The class, its superclasses, and then their interfaces. */
  List<ClassNode> hierarchy(String name) {
    List<ClassNode> all = new ArrayList<>();
    for (Optional<ClassNode> next = find(name);
        next.isPresent();
        next = Optional.ofNullable(next.get().superName).flatMap(this::find)) {
      all.add(next.get());
    }
    for (int i = 0; i < all.size(); i++) {
      all.get(i)
          .interfaces
          .forEach(face -> find(face).filter(type -> !all.contains(type)).ifPresent(all::add));
    }
    return all;
  }

  /** All declarations of a method in the hierarchy, nearest first. */
  List<MethodNode> methods(String owner, String name, String descriptor) {
    return hierarchy(owner).stream()
        .limit(name.equals("<init>") ? 1 : Long.MAX_VALUE)
        .flatMap(type -> type.methods.stream())
        .filter(method -> method.name.equals(name) && method.desc.equals(descriptor))
        .toList();
  }

  Optional<FieldNode> field(String owner, String name, String descriptor) {
    return hierarchy(owner).stream()
        .flatMap(type -> type.fields.stream())
        .filter(field -> field.name.equals(name) && field.desc.equals(descriptor))
        .findFirst();
  }

  private static ClassNode parse(InputStream in) throws IOException {
    ClassNode type = new ClassNode();
    new ClassReader(in).accept(type, 0);
    return type;
  }
}

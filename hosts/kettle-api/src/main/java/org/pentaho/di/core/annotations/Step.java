package org.pentaho.di.core.annotations;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Step {
  String id();

  String name();

  String description() default "";

  String image() default "";

  String categoryDescription() default "";

  String i18nPackageName() default "";
}

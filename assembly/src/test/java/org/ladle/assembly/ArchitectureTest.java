package org.ladle.assembly;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.sql.Statement;
import org.junit.Test;

/** The arrows between the modules. They point one way. */
public class ArchitectureTest {
  private static final JavaClasses SHIPPED =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("/org/ladle/assembly/"))
          .withImportOption(location -> !location.contains("/test-classes/"))
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages("org.ladle");

  private static final DescribedPredicate<JavaClass> CORE = resideInAPackage("org.ladle.core..");
  private static final DescribedPredicate<JavaClass> DATABASE =
      resideInAPackage("org.ladle.database..");
  private static final DescribedPredicate<JavaClass> STEPS =
      resideInAnyPackage("org.ladle.dedup..", "org.ladle.incremental..", "org.ladle.view..");
  private static final DescribedPredicate<JavaClass> HOST_SUPPORT =
      resideInAPackage("org.ladle.host..");
  private static final DescribedPredicate<JavaClass> DIALOG =
      resideInAPackage("org.ladle.dialog..");
  private static final DescribedPredicate<JavaClass> KETTLE_ADAPTER =
      resideInAPackage("org.ladle.kettle..");
  private static final DescribedPredicate<JavaClass> KETTLE_BINDINGS =
      resideInAPackage("org.ladle.*.kettle..");
  private static final DescribedPredicate<JavaClass> LOGIC =
      STEPS.and(DescribedPredicate.not(KETTLE_BINDINGS));
  private static final DescribedPredicate<JavaClass> HOP_ADAPTER =
      resideInAPackage("org.ladle.hop..");

  private static final DescribedPredicate<JavaClass> JAVA =
      resideInAnyPackage("java..", "javax..", "org.w3c.dom..", "org.xml.sax..", "org.jspecify..");
  private static final DescribedPredicate<JavaClass> DRIVER = resideInAPackage("org.postgresql..");
  private static final DescribedPredicate<JavaClass> KETTLE =
      resideInAnyPackage("org.pentaho..", "org.eclipse..");

  @Test
  public void everyClassBelongsToALayer() {
    noClasses()
        .should()
        .resideOutsideOfPackages(
            "org.ladle.core..",
            "org.ladle.database..",
            "org.ladle.dedup..",
            "org.ladle.incremental..",
            "org.ladle.view..",
            "org.ladle.host..",
            "org.ladle.dialog..",
            "org.ladle.kettle..",
            "org.ladle.hop..")
        .check(SHIPPED);
  }

  @Test
  public void coreKnowsOnlyJava() {
    mayUse(CORE, JAVA);
  }

  @Test
  public void coreRunsNoSql() {
    noClasses()
        .that(CORE)
        .should()
        .dependOnClassesThat(assignableTo(Statement.class))
        .check(SHIPPED);
  }

  @Test
  public void databaseKnowsCoreAndTheDriver() {
    mayUse(DATABASE, JAVA.or(CORE).or(DRIVER));
  }

  @Test
  public void logicKnowsNoHostAndNoSwt() {
    mayUse(
        LOGIC, JAVA.or(CORE).or(DATABASE).or(DRIVER).or(resideInAPackage("net.sf.jsqlparser..")));
  }

  @Test
  public void stepsDoNotKnowEachOther() {
    slices()
        .matching("org.ladle.(dedup|incremental|view)..")
        .should()
        .notDependOnEachOther()
        .check(SHIPPED);
  }

  @Test
  public void whatTheAdaptersShareKnowsNoHost() {
    mayUse(HOST_SUPPORT, JAVA.or(CORE));
    mayUse(DIALOG, JAVA.or(CORE).or(HOST_SUPPORT).or(resideInAPackage("org.eclipse.swt..")));
  }

  @Test
  public void kettleAdapterKnowsCoreAndNoStep() {
    mayUse(KETTLE_ADAPTER, JAVA.or(CORE).or(HOST_SUPPORT).or(DIALOG).or(KETTLE));
  }

  @Test
  public void kettlePackagesOfStepsKnowTheirLogicAndTheAdapter() {
    mayUse(KETTLE_BINDINGS, JAVA.or(CORE).or(LOGIC).or(KETTLE_ADAPTER).or(KETTLE));
  }

  @Test
  public void hopAdapterKnowsTheLogicAndNothingOfKettle() {
    mayUse(
        HOP_ADAPTER,
        JAVA.or(CORE)
            .or(LOGIC)
            .or(HOST_SUPPORT)
            .or(DIALOG)
            .or(resideInAnyPackage("org.apache.hop..", "org.eclipse.swt..")));
  }

  /** Pan and Carte have no SWT on their class path. */
  @Test
  public void kettleStepAndMetaClassesLoadNoSwt() {
    noClasses()
        .that(
            assignableTo("org.pentaho.di.trans.step.BaseStep")
                .or(assignableTo("org.pentaho.di.trans.step.BaseStepMeta")))
        .should()
        .transitivelyDependOnClassesThat(resideInAnyPackage("org.eclipse..", "org.pentaho.di.ui.."))
        .check(SHIPPED);
  }

  @Test
  public void hopTransformAndMetaClassesLoadNoSwt() {
    noClasses()
        .that(
            assignableTo("org.apache.hop.pipeline.transform.BaseTransform")
                .or(assignableTo("org.apache.hop.pipeline.transform.BaseTransformMeta")))
        .should()
        .transitivelyDependOnClassesThat(
            resideInAnyPackage("org.eclipse.swt..", "org.apache.hop.ui.."))
        .check(SHIPPED);
  }

  private static void mayUse(
      DescribedPredicate<JavaClass> layer, DescribedPredicate<JavaClass> others) {
    classes().that(layer).should().onlyDependOnClassesThat(layer.or(others)).check(SHIPPED);
  }
}

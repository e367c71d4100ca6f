#include "common.h"

static int count;

NATIVE(jint, Unloading_00024Plug_count, jclass class) { return ++count; }

JNIEXPORT void JNICALL JNI_OnUnload(JavaVM *vm, void *reserved) {
    JNIEnv *env;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK) return;
    jclass system = JNI(FindClass, "java/lang/System");
    jmethodID set = JNI(GetStaticMethodID, system, "setProperty", "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;");
    JNI(CallStaticObjectMethod, system, set, JNI(NewStringUTF, "unloaded"), JNI(NewStringUTF, "yes"));
}

// Clocks, entropy, locks and threads, on those of the libc.
#include "library.h"

#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <random>
#include <thread>
#include <unistd.h>

_LIBCPP_BEGIN_NAMESPACE_STD

static void check(int error, const char *name) {
    if (error) __throw_system_error(error, name);
}

namespace chrono {

template <class Clock> static Clock::time_point read(clockid_t clock) {
    timespec now;
    check(clock_gettime(clock, &now) ? errno : 0, "clock_gettime");
    return typename Clock::time_point(duration_cast<typename Clock::duration>(seconds(now.tv_sec) + nanoseconds(now.tv_nsec)));
}

steady_clock::time_point steady_clock::now() noexcept { return read<steady_clock>(CLOCK_MONOTONIC); }
system_clock::time_point system_clock::now() noexcept { return read<system_clock>(CLOCK_REALTIME); }
system_clock::time_point system_clock::from_time_t(time_t time) noexcept { return time_point(seconds(time)); }
time_t system_clock::to_time_t(const time_point &time) noexcept { return duration_cast<seconds>(time.time_since_epoch()).count(); }

}

random_device::random_device(const string &) {}
random_device::~random_device() {}
double random_device::entropy() const noexcept { return 32; }
unsigned random_device::operator()() {
    unsigned bits;
    check(getentropy(&bits, sizeof bits) ? errno : 0, "random_device");
    return bits;
}

#define LOCK(type) \
    void type::lock() { check(pthread_mutex_lock(&__m_), #type); } \
    bool type::try_lock() noexcept { return !pthread_mutex_trylock(&__m_); } \
    void type::unlock() noexcept { pthread_mutex_unlock(&__m_); }
LOCK(mutex)
LOCK(recursive_mutex)

recursive_mutex::recursive_mutex() { __libcpp_recursive_mutex_init(&__m_); }
recursive_mutex::~recursive_mutex() {}

// The libc's mutexes and conditions own nothing. Only some configurations of the headers declare these.
void destroy_mutex(mutex *) asm("_ZNSt3__15mutexD1Ev");
void destroy_mutex(mutex *) {}
void destroy_condition(condition_variable *) asm("_ZNSt3__118condition_variableD1Ev");
void destroy_condition(condition_variable *) {}

void condition_variable::notify_one() noexcept { pthread_cond_signal(&__cv_); }
void condition_variable::notify_all() noexcept { pthread_cond_broadcast(&__cv_); }
void condition_variable::wait(unique_lock<mutex> &lock) noexcept { pthread_cond_wait(&__cv_, lock.mutex()->native_handle()); }
void condition_variable::__do_timed_wait(unique_lock<mutex> &lock,
                                         chrono::time_point<chrono::system_clock, chrono::nanoseconds> end) noexcept {
    auto time = __convert_to_timespec<timespec>(end.time_since_epoch());
    pthread_cond_timedwait(&__cv_, lock.mutex()->native_handle(), &time);
}

void __call_once(volatile once_flag::_State_type &state, void *argument, void (*function)(void *)) {
    auto unset = once_flag::_Unset;
    if (__atomic_compare_exchange_n(&state, &unset, once_flag::_Pending, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
        function(argument);
        // Pairs with the acquire below, and with the one in `call_once`.
        __atomic_store_n(&state, once_flag::_Complete, __ATOMIC_RELEASE);
    }
    // The winner's wave comes here as one, so its losers do not keep it waiting.
    __builtin_amdgcn_wave_barrier();
    while (__atomic_load_n(&state, __ATOMIC_ACQUIRE) != once_flag::_Complete) __builtin_amdgcn_s_sleep(1);
}

void this_thread::sleep_for(const chrono::nanoseconds &duration) {
    auto time = __convert_to_timespec<timespec>(duration);
    if (duration > duration.zero()) nanosleep(&time, nullptr);
}

// `pthread_create` always fails, so the constructor throws, and no object ever has a thread.
thread::~thread() {}
void thread::join() { check(EINVAL, "thread::join"); }
void thread::detach() { check(EINVAL, "thread::detach"); }
unsigned thread::hardware_concurrency() noexcept { return 1; }
__thread_struct::__thread_struct() {}
__thread_struct::~__thread_struct() {}
__thread_specific_ptr<__thread_struct> &__thread_local_data() { abort(); }

_LIBCPP_END_NAMESPACE_STD
